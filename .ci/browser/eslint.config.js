import js from "@eslint/js";

// tsc knows the globals, and reports a name that is not defined.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } }];
