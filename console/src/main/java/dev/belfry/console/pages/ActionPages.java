package dev.belfry.console.pages;

import dev.belfry.commands.Command;
import dev.belfry.commands.CommandResult;
import dev.belfry.commands.Verdict;
import dev.belfry.console.api.Sender;
import dev.belfry.console.query.Page;
import dev.belfry.console.query.Queries;
import dev.belfry.console.query.StatusQueries;
import dev.belfry.model.text.LocalTimes;
import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * The pages that change things. A preview is the scheduler's answer to a dry run, and confirming
 * sends its plan back, so that the scheduler does that or nothing.
 */
public record ActionPages(Queries queries, Sender sender, Renderer renderer) {
  private static final int MAX_LETTERS = 1000;

  /** Servers and proxies refuse addresses that are much longer. */
  private static final int MAX_ADDRESS_CHARS = 3000;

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
      show(context, form, null, "");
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
    List<Command> commands = new ArrayList<>();
    for (String target : plans.isEmpty() ? Set.of(form.dagId()) : plans.keySet()) {
      Command command = form.commandFor(target);
      command.setPlan(plans.get(target));
      commands.add(command);
    }
    String letter = letterOf(form).map(words -> ": " + words).orElse("");
    List<CommandResult> results = sender.send(commands);
    CommandResult first = results.get(0);
    long refused =
        results.stream().filter(result -> result.getVerdict() == Verdict.REFUSED).count();
    if (form.deed().isBulk()) {
      String done =
          (form.deed() == Deed.RETRY_ALL ? "retried " : "discarded ")
              + Spelling.count(results.size() - refused, "dead letter");
      finish(
          context,
          form.back(),
          new Notice(
              refused < results.size() ? Verdict.APPLIED : Verdict.UNCHANGED,
              done
                  + (refused == 0
                      ? ""
                      : "; " + refused + " had been dealt with since the preview")));
    } else if (refused > 0) {
      goToPreview(
          context,
          form,
          new Notice(
              Verdict.REFUSED,
              "nothing was done"
                  + (plans.isEmpty()
                      ? ""
                      : ", because the form or the facts have changed since the preview. Read this new one with care")));
    } else {
      finish(
          context,
          form.deed() == Deed.TRIGGER ? Links.run(first.getDagId(), first.getRunId()) : form.back(),
          new Notice(first.getVerdict(), first.getMessage() + letter));
    }
  }

  private void finish(Context context, String next, Notice notice) {
    renderer.leaveNotice(context, notice);
    context.redirect(next, HttpStatus.SEE_OTHER);
  }

  /** A preview that has an address of its own can be gone back to without sending a form again. */
  private void goToPreview(Context context, Form form, @Nullable Notice notice) {
    String address = form.address(form.values().get(Form.ID), true);
    if (address.length() > MAX_ADDRESS_CHARS) {
      preview(context, form, notice == null ? "" : notice.text());
      return;
    }
    if (notice != null) {
      renderer.leaveNotice(context, notice);
    }
    context.redirect(address + "#preview", HttpStatus.SEE_OTHER);
  }

  private void preview(Context context, Form form, String problem) {
    if (form.deed().isBulk()) {
      Page<StatusQueries.DeadLetterInfo> letters =
          queries
              .statuses()
              .deadLetters(
                  queries.dags().choose(form.dagId().isEmpty() ? null : form.dagId()),
                  Page.Request.first(MAX_LETTERS));
      show(
          context,
          form,
          Preview.ofLetters(
              form.deed(), letters, dryRun(form, letters.map(Form::targetOf).items())),
          problem);
    } else {
      show(
          context,
          form,
          Preview.of(
              form.deed(),
              form.dagId(),
              dryRun(form, List.of(form.dagId())).get(0),
              queries.dags().zoneOf(form.dagId())),
          problem);
    }
  }

  private List<CommandResult> dryRun(Form form, List<String> targets) {
    List<Command> commands = targets.stream().map(form::commandFor).toList();
    commands.forEach(command -> command.setDryRun(true));
    return sender.send(commands);
  }

  private void keepingTheForm(Context context, Form form, Runnable work) {
    try {
      work.run();
    } catch (BelfryException | KafkaException e) {
      context.status(e instanceof InvalidValue ? 400 : 503);
      show(context, form, null, BelfryException.describe(e));
    }
  }

  private void show(Context context, Form form, @Nullable Preview preview, String problem) {
    renderer.page(
        context,
        "action",
        Map.of(
            "form",
            form,
            "preview",
            Optional.ofNullable(preview),
            "problem",
            problem,
            "subject",
            subjectOf(form),
            "run",
            queries.runs().find(form.dagId(), form.values().getOrDefault("run", ""))));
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
    return backfill
        .findFirst()
        .or(() -> letterOf(form))
        .orElse(form.values().getOrDefault("task", form.values().getOrDefault("pool", "")));
  }

  private Optional<String> letterOf(Form form) {
    return queries
        .statuses()
        .deadLetter(form.dagId(), form.values().getOrDefault("callback", ""))
        .map(Show::letter);
  }

  private Form formOf(Deed deed, Map<String, List<String>> parameters) {
    Map<String, String> values = new HashMap<>();
    parameters.forEach(
        (name, all) -> all.stream().findFirst().ifPresent(first -> values.put(name, first)));
    return new Form(
        deed, Input.of(deed, () -> queries.dags().get(values.getOrDefault("dag", ""))), values);
  }
}
