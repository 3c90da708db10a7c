name: _memory
title: Memory
version: 1.0.0
