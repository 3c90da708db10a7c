- name: default
- name: french
  config: { greeting: Bonjour }
