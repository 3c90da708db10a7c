name: _plugin_installer
title: Plugin Installer
version: 1.0.0
always_enabled: true
