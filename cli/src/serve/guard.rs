//! Keeping other sites out. Any page in the user's browser can send requests to loopback.

use axum::extract::Request;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn only_our_page(request: Request, next: Next) -> Response {
    let mut response = match is_ours(&request) {
        true => next.run(request).await,
        false => {
            (StatusCode::FORBIDDEN, "eii serve answers only its own page, at 127.0.0.1 or localhost").into_response()
        }
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn is_ours(request: &Request) -> bool {
    let header = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    // A site that points its own name at 127.0.0.1 still sends that name. The port may be a tunnel's.
    let host = header("host").unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let is_local = ["127.0.0.1", "localhost"].contains(&name) && port.parse::<u16>().is_ok();
    let is_link =
        request.method() == Method::GET && request.uri() == "/" && header("sec-fetch-dest") == Some("document");
    is_local
        && header("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && (is_link || header("sec-fetch-site").is_none_or(|site| matches!(site, "same-origin" | "none")))
}
