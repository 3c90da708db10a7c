name: _model_config
title: Model Configuration
always_enabled: true
