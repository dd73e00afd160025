package dev.belfry.worker;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.text.InvalidValue;
import jakarta.mail.internet.InternetAddress;
import java.util.List;
import java.util.concurrent.Callable;

/** Renders a mail. What the document leaves out comes from the event. */
record EmailAction(Mailer mailer) {
  Callable<ActionResult> prepare(ActionSpec.Email email, Rendering rendering, String key) {
    UsualMail usual =
        rendering
            .event()
            .map(UsualMail::ofEvent)
            .orElseGet(() -> UsualMail.ofTask(rendering.values()));
    String html = email.html() == null ? usual.html() : rendering.html(email.html());
    var mail =
        new Mailer.Mail(
            recipients(email.to(), rendering),
            recipients(email.cc(), rendering),
            email.subject() == null ? usual.subject() : rendering.text(email.subject()),
            html,
            email.html() == null ? usual.text() : withoutMarkup(html),
            key);
    return () -> {
      mailer.send(mail);
      return ActionResult.SUCCESS;
    };
  }

  /**
   * The author or the operator may list several. A value is one address, and cannot add another.
   */
  private static List<InternetAddress> recipients(List<String> sources, Rendering rendering) {
    return sources.stream()
        .flatMap(
            source ->
                Mailer.addresses(
                    rendering.escaped(
                        source,
                        value -> {
                          if (!value.operators() && value.text().matches("(?s).*[,;:<>\\r\\n].*")) {
                            throw new InvalidValue(
                                "'" + value.text() + "' is not one mail address");
                          }
                          return value.text();
                        }))
                    .stream())
        .toList();
  }

  private static String withoutMarkup(String html) {
    return org.apache.commons.text.StringEscapeUtils.unescapeHtml4(
        html.replaceAll("(?i)<br\\s*/?>|</(p|div|li|tr|h\\d)>", "\n").replaceAll("<[^<>]*>", ""));
  }
}
