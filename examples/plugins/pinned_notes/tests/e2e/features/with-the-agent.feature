Feature: The agent pins notes

  Scenario: A pinned note reaches the model until it is unpinned
    When I say "Keep my cat in mind"
    And the model calls "pin_note" with text="The cat is called Tofu"
    Then the tool's result contains "Pinned: The cat is called Tofu"
    And the prompt contains:
      """
      ## Pinned notes
      - The cat is called Tofu
      """
    When the model calls "pin_note" with:
      | action | unpin                  |
      | text   | The cat is called Tofu |
    Then the prompt does not contain "- The cat is called Tofu"

  Scenario: The oldest note makes room for a new one
    Given the plugin's setting "max_notes" is 1
    When the model calls "pin_note" with text="Buy milk"
    And the model calls "pin_note" with text="Buy tea"
    And the model calls "pin_note" with action="list"
    Then the tool's result contains "Buy tea"
    But the tool's result does not contain "Buy milk"
