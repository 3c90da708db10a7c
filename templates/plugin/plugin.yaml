name: "my_plugin"
title: "{{title}}"
description: Greets you in the sidebar, and lets the agent greet others.
version: "0.1.0"
license: Apache-2.0
settings_sections: [agent]
