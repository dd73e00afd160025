package dev.belfry.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.text.Durations;
import dev.belfry.templates.Piece;
import dev.belfry.templates.shell.ShellScript;
import dev.belfry.templates.web.Bodies;
import dev.belfry.templates.web.Url;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An action in its long form, with its templates filled in and its secrets masked. */
final class ShownAction {
  private final Rendering rendering;
  private final Map<String, Object> keys = new LinkedHashMap<>();

  private ShownAction(Rendering rendering) {
    this.rendering = rendering;
  }

  static Map<String, Object> of(ActionSpec action, Attempt attempt) {
    var shown = new ShownAction(attempt.rendering);
    String kind = shown.fill(action);
    return Map.of(
        kind,
        shown.keys.isEmpty()
            ? true
            : requireNonNull(Rendering.mapStrings(shown.keys, attempt.masker::mask)));
  }

  /** Returns the kind of action. */
  private String fill(ActionSpec action) {
    if (action instanceof ActionSpec.Shell shell) {
      keys.put("run", new ShellScript(rendering.shown(shell.run())).display());
      put("env", Rendering.mapStrings(shell.env(), this::text));
      put("cwd", Rendering.mapStrings(shell.cwd(), this::text));
      put("fatal_exits", shell.fatalExits());
      return "shell";
    }
    if (action instanceof ActionSpec.Http http) {
      fill(http);
      return "http";
    }
    if (action instanceof ActionSpec.Email email) {
      put("to", Recipients.of(email.to(), rendering::shown).asWritten());
      put("cc", Recipients.of(email.cc(), rendering::shown).asWritten());
      put("subject", Rendering.mapStrings(email.subject(), this::text));
      put(
          "html",
          Rendering.mapStrings(email.html(), source -> Bodies.html(rendering.shown(source))));
      return "email";
    }
    if (action instanceof ActionSpec.FromPlugin plugin) {
      put("name", plugin.name());
      put("config", Rendering.tree(plugin.config(), rendering::shown));
      return "plugin";
    }
    return "noop";
  }

  private void fill(ActionSpec.Http http) {
    put("url", Url.text(rendering.shown(http.url())));
    put("method", HttpRequests.methodOf(http, rendering.event().isPresent()));
    Map<String, String> headers = HttpRequests.headersOf(http, rendering::shown);
    put("headers", new LinkedHashMap<>(headers));
    if (http.json() != null) {
      keys.put("json", requireNonNullElse(Rendering.tree(http.json(), rendering::shown), "null"));
    }
    put(
        "body",
        Rendering.mapStrings(
            http.body(), source -> HttpRequests.bodyOf(source, headers, rendering::shown)));
    put("timeout", http.timeout() == null ? null : Durations.format(http.timeout()));
    put("follow_redirects", http.followRedirects() ? true : null);
    put("outputs", http.outputs());
  }

  private String text(String source) {
    return Piece.textOf(rendering.shown(source));
  }

  private void put(String key, @Nullable Object value) {
    if (value != null && !value.equals(Map.of()) && !value.equals(List.of())) {
      keys.put(key, value);
    }
  }
}
