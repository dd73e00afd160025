package dev.belfry.console.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.client.CommandClient;
import dev.belfry.commands.Command;
import dev.belfry.commands.Reprocess;
import dev.belfry.console.api.Guard;
import dev.belfry.console.query.StatusQueries;
import dev.belfry.model.text.Scalars;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What someone has filled in for a deed, and the commands that come of it.
 *
 * <p>A form gets an id when it is opened, and keeps it through every preview. A command's id is
 * made from that and from what it asks, so the scheduler knows a repeat however it came about.
 */
public record Form(Deed deed, List<Input> inputs, Map<String, String> values) {
  static final String ID = "form";
  static final String PLAN = "plan.";
  private static final List<String> FIXED =
      List.of("dag", "run", "task", "callback", "backfill", "pool", "back", ID);

  public String dagId() {
    return values.getOrDefault("dag", "");
  }

  public String valueOf(Input input) {
    return Input.withPlainBreaks(values.getOrDefault(input.name(), input.usual()));
  }

  /** What the link that opened it said. */
  public Map<String, String> fixed() {
    Map<String, String> fixed = new TreeMap<>(values);
    fixed.keySet().retainAll(FIXED);
    return fixed;
  }

  /** The page that it was opened from. */
  public String back() {
    return Guard.ownAddress(values.get("back"))
        .orElse(dagId().isEmpty() ? "/" : Links.run(dagId(), given("run").orElse(null)));
  }

  /** Opens it again as it is filled in, as a new form unless it has an id. */
  public String address(@Nullable String id, boolean withPreview) {
    Map<String, String> query = fixed();
    query.compute(ID, (same, old) -> id);
    changed().forEach(input -> query.put(input.name(), valueOf(input)));
    if (withPreview) {
      query.put("preview", "yes");
    }
    // An empty value stays, since a param may be set to that.
    return deed.path()
        + query.entrySet().stream()
            .map(field -> Links.encode(field.getKey()) + "=" + Links.encode(field.getValue()))
            .collect(joining("&", "?", ""));
  }

  /**
   * What one command is for: a DAG's id, and for one of several dead letters a slash and its id.
   */
  static String targetOf(StatusQueries.DeadLetterInfo letter) {
    return letter.dagId() + "/" + letter.callbackId();
  }

  /** By target, the plans of the preview that was on the page. */
  Map<String, String> plans() {
    return values.keySet().stream()
        .filter(name -> name.startsWith(PLAN))
        .collect(
            Collectors.toMap(
                name -> name.substring(PLAN.length()),
                values::get,
                (one, other) -> one,
                TreeMap::new));
  }

  Command commandFor(String target) {
    Command command = CommandClient.command(deed.kind, StringUtils.substringBefore(target, "/"));
    switch (deed.needs) {
      case DAG -> {}
      case NEW_RUN -> fillNewRun(command);
      case RUN -> fillRun(command);
      case RANGE_OF_RUNS -> fillRangeOfRuns(command);
      case NEW_BACKFILL -> fillNewBackfill(command);
      case BACKFILL -> command.setBackfillId(given("backfill").orElse(null));
      case LETTER -> command.setCallbackId(given("callback").orElse(null));
      case EACH_LETTER -> command.setCallbackId(StringUtils.substringAfter(target, "/"));
      case POOL -> fillPool(command);
    }
    given(ID)
        .ifPresent(
            id ->
                command.setCommandId(
                    UUID.nameUUIDFromBytes((id + CommandClient.requestOf(command)).getBytes(UTF_8))
                        .toString()));
    return command;
  }

  private void fillNewRun(Command command) {
    command.setRunId(given("run_id").orElse(null));
    command.setLogicalDate(given("logical_date").orElse(null));
    // A param that was left as it was is not sent, since a form cannot say null.
    command.setTextParams(
        changed().filter(Input::takesLines).collect(Collectors.toMap(Input::label, this::valueOf)));
  }

  private void fillRun(Command command) {
    command.setRunId(given("run").orElse(null));
    command.setTasks(given("task").stream().toList());
  }

  private void fillRangeOfRuns(Command command) {
    boolean leavesSuccesses = !given("runs").equals(Optional.of(Input.RERUN));
    if (leavesSuccesses && given("only").isPresent()) {
      throw new InvalidValue(
          "a task is cleared in every run of the range, also in those that succeeded",
          "choose all of them, or leave the task empty");
    }
    fillRange(command);
    command.setTasks(given("only").stream().toList());
    command.setLatest(leavesSuccesses);
  }

  private void fillNewBackfill(Command command) {
    fillRange(command);
    command.setReprocess(
        read(
                "reprocess",
                text ->
                    Spelling.choice(text, List.of(Reprocess.NONE, Reprocess.FAILED, Reprocess.ALL)))
            .filter(choice -> choice != Reprocess.NONE)
            .orElse(null));
    command.setMaxActiveRuns(
        read("max_active_runs", text -> Scalars.number(text, 1, 1_000_000)).orElse(null));
  }

  private void fillRange(Command command) {
    command.setFrom(given("from").orElse(null));
    command.setTo(given("to").orElse(null));
  }

  private void fillPool(Command command) {
    command.setPool(given("pool").orElse(null));
    command.setSlots(read("slots", text -> Scalars.number(text, 0, 1_000_000)).orElse(null));
  }

  private Stream<Input> changed() {
    return inputs.stream().filter(input -> !valueOf(input).equals(input.usual()));
  }

  private <T> Optional<T> read(String name, Function<String, T> parser) {
    try {
      return given(name).map(parser);
    } catch (InvalidValue e) {
      String label =
          inputs.stream()
              .filter(input -> input.name().equals(name))
              .map(Input::label)
              .findFirst()
              .orElse(name);
      throw new InvalidValue(label + ": " + e.problem(), e.hint());
    }
  }

  private Optional<String> given(String name) {
    return Optional.ofNullable(values.get(name)).map(String::strip).filter(text -> !text.isEmpty());
  }
}
