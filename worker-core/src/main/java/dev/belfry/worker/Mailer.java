package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import dev.belfry.schemas.web.WebClient;
import dev.belfry.templates.web.Escapes;
import dev.belfry.text.Spelling;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends mail through the server that the {@code smtp.*} settings name. */
public final class Mailer {
  /**
   * A mail with both an HTML and a text form. The same key gives the same Message-ID, so that a
   * repeat shows once.
   */
  public record Mail(
      Recipients to, Recipients cc, String subject, String html, String text, String key) {
    public Mail(Recipients to, String subject, String html, String text, String key) {
      this(to, Recipients.NOBODY, subject, html, text, key);
    }
  }

  private enum Security {
    STARTTLS,
    TLS,
    NONE
  }

  private static final String TIMEOUT_MILLIS = "30000";

  private final ClientConfig config;
  private final Properties settings = new Properties();

  private final @Nullable MailToken token;

  Mailer(ClientConfig config, WebClient web) {
    this.config = config;
    this.token = config.under(MailToken.PREFIX).isEmpty() ? null : new MailToken(config, web);
    String host = config.get("smtp.host").orElse("");
    // A password or a mail never crosses a network unencrypted unless the operator says so.
    Security usual =
        config.number("smtp.port", 0) == 465
            ? Security.TLS
            : host.matches("localhost|127\\.0\\.0\\.1|::1") ? Security.NONE : Security.STARTTLS;
    Security security =
        config
            .get("smtp.security")
            .map(text -> Spelling.choice(text, List.of(Security.values())))
            .orElse(usual);
    settings.putAll(
        Map.of(
            "mail.smtp.host",
            host,
            "mail.smtp.port",
            Integer.toString(
                config.number(
                    "smtp.port",
                    security == Security.TLS ? 465 : security == Security.NONE ? 25 : 587)),
            "mail.smtp.starttls.required",
            Boolean.toString(security == Security.STARTTLS),
            "mail.smtp.ssl.enable",
            Boolean.toString(security == Security.TLS),
            "mail.smtp.ssl.checkserveridentity",
            "true",
            "mail.smtp.auth",
            Boolean.toString(config.get("smtp.user").isPresent()),
            "mail.smtp.connectiontimeout",
            TIMEOUT_MILLIS,
            "mail.smtp.timeout",
            TIMEOUT_MILLIS,
            "mail.smtp.socketFactory.fallback",
            "false"));
    settings.putAll(
        Map.of("mail.smtp.writetimeout", TIMEOUT_MILLIS, "mail.smtp.sendpartial", "true"));
    if (token != null) {
      if (config.get("smtp.password").isPresent()) {
        throw new BelfryException("set smtp.password or smtp.oauth.*, but not both");
      }
      settings.put("mail.smtp.auth.mechanisms", "XOAUTH2");
    }
    config
        .tls("smtp.")
        .ifPresent(tls -> settings.put("mail.smtp.ssl.socketFactory", tls.getSocketFactory()));
    if (!host.isEmpty()) {
      Recipients.parse(config.require("smtp.from"));
    }
  }

  public boolean isConfigured() {
    return config.get("smtp.host").isPresent();
  }

  /** By the names of their settings. */
  Map<String, String> credentials() {
    return Stream.of(
            "smtp.password", MailToken.PREFIX + "client.secret", MailToken.PREFIX + "refresh.token")
        .filter(key -> config.get(key).isPresent())
        .collect(Collectors.toMap(key -> key, config::require));
  }

  /**
   * Sends it to each recipient who has neither got it nor been refused, by the progress of earlier
   * attempts.
   */
  public ActionResult send(Mail mail, List<String> earlier) {
    if (!isConfigured()) {
      throw new BelfryException("this worker has no mail server; set smtp.host and smtp.from");
    }
    var progress = new MailProgress(mail, earlier);
    Address[] pending = progress.pending();
    try {
      if (pending.length > 0) {
        Transport.send(
            messageOf(mail),
            pending,
            config.get("smtp.user").orElse(null),
            token != null ? token.current() : config.get("smtp.password").orElse(null));
        progress.sent(pending);
      }
    } catch (MessagingException e) {
      if (token != null && e instanceof AuthenticationFailedException) {
        token.forget();
      }
      progress.failed(e, config.require("smtp.host"));
    }
    return progress.result();
  }

  private MimeMessage messageOf(Mail mail) throws MessagingException {
    var message =
        new MimeMessage(Session.getInstance(settings)) {
          @Override
          protected void updateMessageID() throws MessagingException {
            setHeader(
                "Message-ID",
                "<" + UUID.nameUUIDFromBytes(mail.key().getBytes(UTF_8)) + "@belfry.invalid>");
          }
        };
    message.setFrom(Recipients.parse(config.require("smtp.from")).valid().get(0));
    message.setRecipients(Message.RecipientType.TO, mail.to().valid().toArray(Address[]::new));
    message.setRecipients(Message.RecipientType.CC, mail.cc().valid().toArray(Address[]::new));
    message.setSubject(Escapes.oneLine(mail.subject()), UTF_8.name());
    message.setHeader("Auto-Submitted", "auto-generated");
    message.setContent(
        new MimeMultipart("alternative", part(mail.text(), "plain"), part(mail.html(), "html")));
    return message;
  }

  private static MimeBodyPart part(String text, String subtype) throws MessagingException {
    var part = new MimeBodyPart();
    part.setText(text, UTF_8.name(), subtype);
    return part;
  }
}
