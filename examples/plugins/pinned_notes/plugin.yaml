name: pinned_notes
title: Pinned Notes
description: Lets the agent pin short notes, which it then remembers in every chat.
version: 1.0.0
license: Apache-2.0
settings_sections: [agent]
