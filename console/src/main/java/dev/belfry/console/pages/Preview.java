package dev.belfry.console.pages;

import static java.util.Objects.requireNonNull;

import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.StatusQueries;
import dev.belfry.model.text.LocalTimes;
import dev.belfry.text.Spelling;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's answers to a form's dry runs, as a page tells them.
 *
 * @param plans by target, for those commands that confirming would send
 */
public record Preview(
    Outlook outlook,
    String sentence,
    List<String> details,
    Map<String, String> plans,
    @Nullable String runId) {
  /** Whether there is anything to confirm, and if not, why. */
  public enum Outlook {
    OPEN("Nothing has changed yet", "running"),
    REFUSED("The scheduler refuses this", "failed"),
    DONE("This has been done already", "success"),
    IDLE("This would change nothing", "queued");

    public final String heading;
    public final String tone;

    Outlook(String heading, String tone) {
      this.heading = heading;
      this.tone = tone;
    }

    /** A dry run whose id has been confirmed gets the answer that the confirmation got. */
    static Outlook of(CommandResult result) {
      if (result.getVerdict() == Verdict.REFUSED) {
        return REFUSED;
      }
      return !result.getDryRun() ? DONE : result.getVerdict() == Verdict.APPLIED ? OPEN : IDLE;
    }
  }

  static Preview of(Deed deed, String target, CommandResult result, ZoneId zone) {
    Outlook outlook = Outlook.of(result);
    List<String> details =
        switch (deed) {
          case BACKFILL ->
              result.getDetails().stream().map(slot -> LocalTimes.within(slot, zone)).toList();
          // Those are the ids of dead letters, which tell a person nothing.
          case RETRY, DISCARD -> List.of();
          default -> result.getDetails();
        };
    return new Preview(
        outlook,
        (outlook == Outlook.OPEN ? "Confirming " : "")
            + LocalTimes.within(result.getMessage(), zone),
        details,
        outlook == Outlook.OPEN ? Map.of(target, requireNonNull(result.getPlan())) : Map.of(),
        result.getRunId());
  }

  /**
   * Each letter has a command of its own, so those that arrive meanwhile outdate nothing, and are
   * left alone.
   */
  static Preview ofLetters(
      Deed deed, Page<StatusQueries.DeadLetterInfo> letters, List<CommandResult> results) {
    Map<String, String> plans = new LinkedHashMap<>();
    List<String> details = new ArrayList<>();
    for (int index = 0; index < results.size(); index++) {
      StatusQueries.DeadLetterInfo letter = letters.items().get(index);
      if (Outlook.of(results.get(index)) == Outlook.OPEN) {
        plans.put(Form.targetOf(letter), requireNonNull(results.get(index).getPlan()));
        details.add(letter.dagId() + ": " + Show.letter(letter));
      }
    }
    String sentence =
        "Confirming would "
            + (deed == Deed.RETRY_ALL ? "retry " : "discard ")
            + Spelling.count(plans.size(), "dead letter")
            + (letters.nextCursor() == null
                ? ""
                : ", the newest of " + Show.number(requireNonNull(letters.total())));
    if (plans.isEmpty()) {
      return results.isEmpty()
          ? new Preview(Outlook.IDLE, "There are no dead letters", details, plans, null)
          : new Preview(
              Outlook.DONE,
              "Each of these dead letters has been dealt with since this form was opened",
              details,
              plans,
              null);
    }
    return new Preview(Outlook.OPEN, sentence, details, plans, null);
  }
}
