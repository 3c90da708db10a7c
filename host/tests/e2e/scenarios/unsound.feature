Feature: Faults
  Scenario: Failing
    Given I type "Ada" into "Name"
    When I press the Enter key
    Then the "Name" field holds "Bo"
    And I see "Hello"

  Scenario: Vacuous
    Given the plugin is enabled
    Then I do not see "Error"

  Scenario: Slow and vacuous
    Then A0 shows something slowly

  Scenario: Undefined
    When I presss the "Greet" button
    Then I get 2 greetings (at most)
    And I get 3 greetings (at most)

  Scenario: Ambiguous
    When I wave twice
    Then I wave once

  Scenario: Panicking
    Then the step panics
