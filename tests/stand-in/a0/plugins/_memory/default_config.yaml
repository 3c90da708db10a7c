recall_interval: 3
