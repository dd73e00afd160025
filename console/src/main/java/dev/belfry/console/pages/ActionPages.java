package dev.belfry.console.pages;

import static java.util.stream.Collectors.joining;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.console.api.Sender;
import dev.belfry.console.query.Queries;
import dev.belfry.model.text.LocalTimes;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * The pages that change things. A preview is the scheduler's answer to a dry run, and confirming
 * sends its plan back, so that the scheduler does that or nothing.
 */
public record ActionPages(Queries queries, Sender sender, Renderer renderer) {
  public static final int MOST_DAGS = 200;

  /** Servers and proxies refuse addresses that are much longer. */
  private static final int LONGEST_ADDRESS = 3000;

  public void addTo(RoutesConfig routes) {
    for (Deed deed : Deed.values()) {
      routes.get(deed.path(), context -> open(context, formOf(deed, context.queryParamMap())));
      routes.post(deed.path(), context -> submit(context, formOf(deed, context.formParamMap())));
    }
  }

  private void open(Context context, Form form) {
    boolean wantsPreview = form.values().containsKey("preview");
    if (!form.values().containsKey(Form.ID)) {
      context.redirect(
          form.address(UUID.randomUUID().toString(), wantsPreview), HttpStatus.SEE_OTHER);
    } else if (wantsPreview || form.inputs().isEmpty()) {
      keepingTheForm(context, form, () -> preview(context, form, ""));
    } else {
      show(context, form, List.of(), "");
    }
  }

  private void submit(Context context, Form form) {
    boolean confirms =
        form.values().containsKey("confirm") && (form.deed().isPlain() || !form.plans().isEmpty());
    keepingTheForm(
        context,
        form,
        () -> {
          if (confirms) {
            confirm(context, form);
          } else {
            goToPreview(context, form, null);
          }
        });
  }

  private void confirm(Context context, Form form) {
    Map<String, String> plans = form.plans();
    List<Command> commands =
        (plans.isEmpty() ? List.of(form.dagId()) : plans.keySet())
            .stream().map(form::commandFor).toList();
    commands.forEach(command -> command.setPlan(plans.get(command.getDagId())));
    List<CommandResult> results = sender.send(commands);
    List<CommandResult> refused =
        results.stream().filter(result -> result.getVerdict() == Verdict.REFUSED).toList();
    if (!refused.isEmpty()) {
      String what =
          refused.size() < results.size()
              ? "this was not done for " + refused.size() + " of the " + results.size() + " DAGs"
              : "nothing was done";
      goToPreview(
          context,
          form,
          new Notice(
              Verdict.REFUSED,
              what
                  + (plans.isEmpty()
                      ? ""
                      : ", because the form or the facts have changed since the preview. Here is a new one")));
      return;
    }
    CommandResult first = results.get(0);
    renderer.leaveNotice(
        context,
        new Notice(
            first.getVerdict(),
            results.stream().map(CommandResult::getMessage).collect(joining("; "))));
    context.redirect(
        form.deed() == Deed.TRIGGER ? Links.run(first.getDagId(), first.getRunId()) : form.back(),
        HttpStatus.SEE_OTHER);
  }

  /** A preview that has an address of its own can be gone back to without sending a form again. */
  private void goToPreview(Context context, Form form, @Nullable Notice notice) {
    String address = form.address(form.values().get(Form.ID), true);
    if (address.length() > LONGEST_ADDRESS) {
      preview(context, form, notice == null ? "" : notice.text());
      return;
    }
    if (notice != null) {
      renderer.leaveNotice(context, notice);
    }
    context.redirect(address, HttpStatus.SEE_OTHER);
  }

  private void preview(Context context, Form form, String problem) {
    List<String> dagIds =
        !form.deed().isBulk()
            ? List.of(form.dagId())
            : queries
                .statuses()
                .dagsWithDeadLetters(
                    queries.dags().choose(form.dagId().isEmpty() ? null : form.dagId()));
    List<Command> commands = dagIds.stream().limit(MOST_DAGS).map(form::commandFor).toList();
    commands.forEach(command -> command.setDryRun(true));
    if (commands.isEmpty()) {
      throw new InvalidValue("there are no dead letters");
    }
    show(
        context,
        form,
        sender.send(commands),
        dagIds.size() > MOST_DAGS
            ? "this takes the first "
                + MOST_DAGS
                + " of "
                + dagIds.size()
                + " DAGs; do it again for the rest"
            : problem);
  }

  private void keepingTheForm(Context context, Form form, Runnable work) {
    try {
      work.run();
    } catch (BelfryException | KafkaException e) {
      context.status(e instanceof InvalidValue ? 400 : 503);
      show(context, form, List.of(), BelfryException.describe(e));
    }
  }

  private void show(Context context, Form form, List<CommandResult> preview, String problem) {
    renderer.page(
        context,
        "action",
        Map.of(
            "form",
            form,
            "preview",
            preview,
            "problem",
            problem,
            "zone",
            queries.dags().zoneOf(form.dagId()).getId(),
            "subject",
            subjectOf(form)));
  }

  /** The scheduler's answer names a backfill or a dead letter only by its id. */
  private String subjectOf(Form form) {
    ZoneId zone = queries.dags().zoneOf(form.dagId());
    Stream<String> backfill =
        queries.statuses().backfills(form.dagId()).stream()
            .filter(found -> found.backfillId().equals(form.values().get("backfill")))
            .map(
                found ->
                    "from "
                        + LocalTimes.of(found.from(), zone)
                        + " to "
                        + LocalTimes.of(found.to(), zone));
    Stream<String> letter =
        queries
            .statuses()
            .deadLetter(form.dagId(), form.values().getOrDefault("callback", ""))
            .stream()
            .map(
                found ->
                    found.callback()
                        + (found.runId() == null ? "" : " of " + found.runId())
                        + (found.taskId() == null ? "" : " / " + found.taskId()));
    return Stream.concat(backfill, letter)
        .findFirst()
        .orElse(form.values().getOrDefault("task", form.values().getOrDefault("pool", "")));
  }

  private Form formOf(Deed deed, Map<String, List<String>> parameters) {
    Map<String, String> values = new HashMap<>();
    parameters.forEach(
        (name, all) -> all.stream().findFirst().ifPresent(first -> values.put(name, first)));
    return new Form(
        deed, Input.of(deed, () -> queries.dags().get(values.getOrDefault("dag", ""))), values);
  }
}
