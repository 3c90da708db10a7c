//! What wasmtime generates from the WIT.

pub(super) mod api {
    wasmtime::component::bindgen!({
        path: "wit/hook",
        inline: "
            package a0kit:host;

            world api {
                import a0kit:hook/lifecycle@0.1.1;
                import a0kit:hook/http@0.1.1;
                import a0kit:hook/exec@0.1.1;
                import a0kit:hook/plugin@0.1.1;
                import a0kit:hook/snapshots@0.1.1;
                import a0kit:hook/artifacts@0.1.1;
                import a0kit:hook/agent@0.1.1;
                import a0kit:hook/tracer@0.1.1;
                import a0kit:hook/network@0.1.1;
            }
        ",
        imports: { default: async },
    });
}

pub(super) mod scenarios {
    wasmtime::component::bindgen!({
        path: "wit/hook",
        inline: "
            package a0kit:host;

            world scenarios {
                import a0kit:hook/browser@0.1.1;
                import a0kit:hook/behaviour@0.1.1;
                export a0kit:hook/steps@0.1.1;
            }
        ",
        imports: { default: async },
        exports: { default: async },
        // Locators go to the page as JSON.
        additional_derives: [PartialEq, serde::Serialize],
    });
}
