Feature: Pinned notes

  Scenario: A pinned note reaches the model
    When I say "Keep my cat in mind"
    And the model calls "pin_note" with text="The cat is called Miso"
    Then the tool's result contains "Pinned"
    And the prompt contains "## Pinned notes"

  Scenario: The sidebar lists the notes
    Given I am in a chat
    When I press the "Pinned notes" button
    Then I see "of 20 notes are pinned"

  Scenario: The heading can be changed
    When I open the plugin's settings
    And I type "Keep in mind" into "Heading"
    And I press the "Save" button
    Then the plugin's setting "heading" is "Keep in mind"
