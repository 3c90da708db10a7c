//! Components that learn what an Agent Zero release offers from its source.

pub use bindings::exports::a0kit::policy::extraction::Extracted;

#[doc(hidden)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "wit/policy",
        world: "extractor",
        pub_export_macro: true,
        export_macro_name: "export_extraction",
        additional_derives: [PartialEq, Eq, PartialOrd, Ord],
        with: { "a0kit:policy/repo@0.1.1": crate::component::bindings::a0kit::policy::repo },
    });
}

/// Makes this crate an `extractor` component from a
/// `fn(&Repo) -> Result<Vec<Extracted>, String>`.
#[macro_export]
macro_rules! export_extractor {
    ($extract:path) => {
        const _: () = {
            use $crate::extractor::bindings::exports::a0kit::policy::extraction;

            pub struct Component;

            impl extraction::Guest for Component {
                fn extract() -> Result<Vec<extraction::Extracted>, String> {
                    $crate::component::with_repo($extract)
                }
            }

            #[cfg(target_family = "wasm")]
            $crate::extractor::bindings::export_extraction!(
                Component with_types_in $crate::extractor::bindings
            );
            #[cfg(not(target_family = "wasm"))]
            let _ = Component;
        };
    };
}
