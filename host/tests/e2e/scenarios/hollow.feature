Feature: Hollow
  Scenario: What a person sees
    Then I see "Seen faint"
    When I press the "Inner" button
    And I press the "Shadow" button
    Then I see:
      """
      Seen first line
      Seen summary
      Seen option
      Seen faint
      Seen unclickable
      Seen inert
      Seen gradient
      Seen on a picture
      Seen shaded
      Seen and then cut short by an ellipsis
      Seen escaping
      Seen drawing
      Seen scrolled up
      Seen scrolled down
      Seen framed
      Seen shadowed
      Seen in pieces
      """
    And nobody sees:
      """
      Unseen transparent
      Unseen faint
      Unseen filtered
      Unseen blurred
      Unseen colourless
      Unseen camouflaged
      Unseen tiny
      Unseen scaled
      Unseen left
      Unseen below
      Unseen indented
      Unseen clipped
      Unseen announced
      Unseen collapsed
      Unseen third line
      Unseen inherited
      Unseen details
      Unseen option
      Unseen covered
      Unseen framed
      Unseen half
      """

  Scenario: After a timer
    When I press the "Sync" button
    Then I do not see "Sync failed"

  Scenario: After a request
    When I press the "Upload" button
    Then I do not see "Upload failed"

  Scenario: After polling
    When I press the "Poll" button
    Then I do not see "Job failed"

  Scenario: In a toast
    When I press the "Copy" button
    Then I do not see "Copy failed"

  Scenario: In a frame
    When I press the "Embed" button
    Then I do not see "Frame failed"

  Scenario: A spinner goes
    When I press the "Save" button
    Then I do not see "Saving"
    And I see "Saved"

  Scenario: Only opens the settings
    Given I open the plugin's settings
    Then I do not see "Error"

  Scenario: Only sets the scene
    Given I press the "Save" button
    When I open the plugin's settings
    Then I see "New Chat"

  Scenario: Checks the settings
    Given I open the plugin's settings
    Then I see "Demo settings"

  Scenario: Only presses
    When I press the "Save" button
    And I open the plugin list
    Then I see "Builtin"
