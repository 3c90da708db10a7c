Feature: Pinned notes

  Scenario: The sidebar opens the list of notes
    Given I am in a chat
    When I press the "Pinned notes" button
    Then I see "of 20 notes are pinned"
