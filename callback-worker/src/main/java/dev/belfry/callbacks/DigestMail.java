package dev.belfry.callbacks;

import dev.belfry.templates.web.Escapes;
import dev.belfry.text.Spelling;
import dev.belfry.worker.Mailer;
import dev.belfry.worker.Recipients;
import java.util.List;

/** Words the digest. */
final class DigestMail {
  private DigestMail() {}

  static Mailer.Mail of(List<LongRun> runs, Recipients to, String key) {
    var text = new StringBuilder();
    var html =
        new StringBuilder(
            "<table style=\"font:15px/1.5 sans-serif;text-align:left\" cellpadding=\"4\"><tr><th>DAG</th><th>Run</th><th>Current</th><th>Mean</th></tr>");
    for (LongRun run : runs) {
      String url = run.status().getUrl();
      String name = Escapes.html(run.status().getRunId());
      text.append(
          "%s %s: %s against a mean of %s%s\n"
              .formatted(
                  run.dagId(),
                  run.status().getRunId(),
                  run.current(),
                  run.mean(),
                  url == null ? "" : "\n  " + url));
      html.append(
          "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>"
              .formatted(
                  Escapes.html(run.dagId()),
                  url == null ? name : "<a href=\"" + Escapes.html(url) + "\">" + name + "</a>",
                  run.current(),
                  run.mean()));
    }
    String subject =
        "[Belfry] "
            + Spelling.count(runs.size(), "run")
            + (runs.size() == 1 ? " is" : " are")
            + " running long";
    return new Mailer.Mail(to, subject, html + "</table>", text.toString(), key);
  }
}
