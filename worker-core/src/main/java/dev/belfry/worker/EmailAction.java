package dev.belfry.worker;

import dev.belfry.model.ActionSpec;
import dev.belfry.templates.web.Bodies;
import java.util.function.Supplier;
import org.apache.commons.text.StringEscapeUtils;

/** Renders a mail. What the document leaves out comes from the event. */
record EmailAction(Mailer mailer) {
  Supplier<ActionResult> prepare(ActionSpec.Email email, Attempt attempt) {
    Rendering rendering = attempt.rendering;
    DefaultMail usual =
        rendering
            .event()
            .map(DefaultMail::ofEvent)
            .orElseGet(() -> DefaultMail.ofTask(rendering.values()));
    String html = email.html() == null ? usual.html() : Bodies.html(rendering.pieces(email.html()));
    var mail =
        new Mailer.Mail(
            Recipients.of(email.to(), rendering::pieces),
            Recipients.of(email.cc(), rendering::pieces),
            email.subject() == null ? usual.subject() : rendering.text(email.subject()),
            html,
            email.html() == null ? usual.text() : withoutMarkup(html),
            attempt.work.key());
    return () -> attempt.onOtherThread(() -> mailer.send(mail, attempt.work.progress()));
  }

  private static String withoutMarkup(String html) {
    return StringEscapeUtils.unescapeHtml4(
        html.replaceAll("(?i)<br\\s*/?>|</(p|div|li|tr|h\\d)>", "\n").replaceAll("<[^<>]*>", ""));
  }
}
