//! The cryptography behind HTTPS.

/// Call it before building an HTTP client, even one for plain HTTP.
pub(crate) fn prepare() {
    // The alternative, aws-lc, adds minutes of C compilation to `cargo install`.
    #[expect(deprecated, reason = "ring has no post-quantum key exchange")]
    let provider = rustls::crypto::ring::default_provider();
    // It fails only when a provider is installed already.
    let _ = provider.install_default();
}
