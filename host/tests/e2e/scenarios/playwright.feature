Feature: Playwright
  Scenario: Mixed
    Given I am in a chat
    When I type "Ada" into "Name"
    And I confirm Greet
    Then these 1 are greeted:
      | name |
      | Ada  |
    And I see "Warm greetings"
    And the card is listed

  Scenario: Vacuous through shared state
    Then a chat was opened earlier

  Scenario: Offline
    Then the library answers and nothing else does

  Scenario: Swallowing
    Then a timeout is swallowed

  Scenario: Skipping
    Then it is skipped without the plugin

  @hooked
  Scenario: Red only in a hook
    Then a chat was opened earlier

  Scenario: Failing
    Then the heading is wrong

  Scenario: Careless
    Then a promise is dropped

  Scenario: Undefined
    When I confirm nothing
