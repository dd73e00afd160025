package dev.belfry.console.pages;

import dev.belfry.console.api.Guard;
import dev.belfry.console.query.Vitals;
import dev.belfry.text.Resources;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Fills templates, which escape all that they print. */
public final class Renderer {
  private static final String STYLE = Resources.text(Renderer.class, "console.css");
  private static final String SCRIPT = Resources.text(Renderer.class, "console.js");

  /** The script sets it when it fetches a page again. */
  private static final String REFRESH_HEADER = "Belfry-Refresh";

  private final TemplateEngine templates = TemplateEngine.createPrecompiled(ContentType.Html);
  private final Guard guard;
  private final Vitals vitals;

  public Renderer(Guard guard, Vitals vitals) {
    this.guard = guard;
    this.vitals = vitals;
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
            vitals.percentRead().getAsInt(),
            vitals.doubt().orElse(null),
            takeNotice(context)));
    render(context, template, all);
  }

  void leaveNotice(Context context, Notice notice) {
    setNotice(context, notice.toCookie(), 30);
  }

  public void failure(Context context, String message) {
    boolean isGet = context.method().equals(HandlerType.GET);
    if (guard.visitor(context).isPresent()) {
      // A run may be about to appear, and a database about to be built.
      boolean mayPass =
          isGet
              && !context.path().startsWith("/do/")
              && (context.statusCode() == 404 || context.statusCode() >= 500);
      page(context, "failure", Map.of("message", message, "mayPass", mayPass));
      return;
    }
    String wanted =
        isGet
            ? context.path() + (context.queryString() == null ? "" : "?" + context.queryString())
            : context.formParam("next");
    // The style sheet needs the token like all else, so this page carries it.
    String nonce = UUID.randomUUID().toString();
    context.header("Content-Security-Policy", Guard.POLICY + " 'nonce-" + nonce + "'");
    render(
        context,
        "signIn",
        Map.of(
            "message",
            message,
            "style",
            STYLE,
            "nonce",
            nonce,
            "next",
            Guard.ownAddress(wanted).orElse("/")));
  }

  /** Another tab's refresh must not use it up. */
  private @Nullable Notice takeNotice(Context context) {
    String cookie = context.cookie(guard.cookieName("notice"));
    if (cookie == null || context.header(REFRESH_HEADER) != null) {
      return null;
    }
    setNotice(context, "", 0);
    return Notice.fromCookie(cookie).orElse(null);
  }

  private void setNotice(Context context, String value, int seconds) {
    context.header(
        "Set-Cookie",
        guard.cookieName("notice")
            + "="
            + value
            + "; Path=/; HttpOnly; SameSite=Lax; Max-Age="
            + seconds);
  }

  private void render(Context context, String template, Map<String, Object> values) {
    var html = new StringOutput();
    templates.render(template + ".jte", values, html);
    context.contentType("text/html; charset=utf-8").result(html.toString());
  }
}
