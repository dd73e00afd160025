package dev.belfry.console.pages;

import dev.belfry.console.api.Guard;
import dev.belfry.schemas.Resources;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntSupplier;

/** Fills templates, which escape all that they print. */
public final class Renderer {
  private static final String STYLE = Resources.text(Renderer.class, "console.css");
  private static final String SCRIPT = Resources.text(Renderer.class, "console.js");

  private final TemplateEngine templates = TemplateEngine.createPrecompiled(ContentType.Html);
  private final Guard guard;
  private final IntSupplier percentRead;

  public Renderer(Guard guard, IntSupplier percentRead) {
    this.guard = guard;
    this.percentRead = percentRead;
  }

  void style(Context context) {
    context
        .header("Cache-Control", "private, max-age=300")
        .contentType("text/css; charset=utf-8")
        .result(STYLE);
  }

  void script(Context context) {
    context
        .header("Cache-Control", "private, max-age=300")
        .contentType("text/javascript; charset=utf-8")
        .result(SCRIPT);
  }

  void page(Context context, String template, Map<String, ?> values) {
    Map<String, Object> all = new HashMap<>(values);
    all.put(
        "frame",
        new Frame(
            context.path(),
            context.queryParamMap(),
            guard.visitor(context).orElseThrow(),
            percentRead.getAsInt()));
    render(context, template, all);
  }

  public void failure(Context context, String message) {
    if (guard.visitor(context).isPresent()) {
      page(context, "failure", Map.of("message", message));
      return;
    }
    // The style sheet needs the token like all else, so this page carries it.
    String nonce = UUID.randomUUID().toString();
    context.header("Content-Security-Policy", Guard.POLICY + " 'nonce-" + nonce + "'");
    render(
        context,
        "signIn",
        Map.of("message", message, "style", STYLE, "nonce", nonce, "next", context.path()));
  }

  private void render(Context context, String template, Map<String, Object> values) {
    var html = new StringOutput();
    templates.render(template + ".jte", values, html);
    context.contentType("text/html; charset=utf-8").result(html.toString());
  }
}
