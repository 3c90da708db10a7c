Feature: Pinned notes

  Scenario: The sidebar opens the list of notes
    Given I am in a chat
    When I press the "Pinned notes" button
    Then I see "of 20 notes are pinned"

  Scenario: The heading can be changed
    When I open the plugin's settings
    And I type "Keep in mind" into "Heading"
    And I press the "Save" button
    Then the plugin's setting "heading" is "Keep in mind"
