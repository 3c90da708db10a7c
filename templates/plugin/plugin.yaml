name: "{{name}}"
title: "{{title}}"
description: Greets you in the sidebar.
version: "0.1.0"
license: Apache-2.0
