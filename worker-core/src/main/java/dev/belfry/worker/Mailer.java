package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.model.text.InvalidValue;
import dev.belfry.model.text.Spelling;
import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import java.io.UnsupportedEncodingException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;

/** Sends mail through the server that the {@code smtp.*} settings name. */
public final class Mailer {
  /**
   * A mail with both an HTML and a text form. The same key gives the same Message-ID, so that a
   * repeat shows once.
   */
  public record Mail(
      List<InternetAddress> to,
      List<InternetAddress> cc,
      String subject,
      String html,
      String text,
      String key) {}

  private enum Security {
    STARTTLS,
    TLS,
    NONE
  }

  private static final String TIMEOUT_MILLIS = "30000";

  private final ClientConfig config;
  private final Properties settings = new Properties();

  public Mailer(ClientConfig config) {
    this.config = config;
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
    config.tls("smtp.").ifPresent(factory -> settings.put("mail.smtp.ssl.socketFactory", factory));
    if (!host.isEmpty()) {
      addresses(config.require("smtp.from"));
    }
  }

  public boolean isConfigured() {
    return config.get("smtp.host").isPresent();
  }

  Optional<String> password() {
    return config.get("smtp.password");
  }

  /** One address or several, separated by commas or semicolons. */
  public static List<InternetAddress> addresses(String text) {
    try {
      List<InternetAddress> addresses =
          List.of(InternetAddress.parse(Escapes.oneLine(text).replace(';', ','), true));
      for (InternetAddress address : addresses) {
        address.validate();
        address.setPersonal(address.getPersonal(), UTF_8.name());
      }
      return addresses;
    } catch (AddressException | UnsupportedEncodingException e) {
      throw new InvalidValue("'" + text + "' is no mail address");
    }
  }

  public void send(Mail mail) {
    if (!isConfigured()) {
      throw new BelfryException("this worker has no mail server; set smtp.host and smtp.from");
    }
    try {
      var message =
          new MimeMessage(Session.getInstance(settings)) {
            @Override
            protected void updateMessageID() throws MessagingException {
              setHeader(
                  "Message-ID",
                  "<" + UUID.nameUUIDFromBytes(mail.key().getBytes(UTF_8)) + "@belfry.invalid>");
            }
          };
      message.setFrom(addresses(config.require("smtp.from")).get(0));
      message.setRecipients(Message.RecipientType.TO, mail.to().toArray(InternetAddress[]::new));
      message.setRecipients(Message.RecipientType.CC, mail.cc().toArray(InternetAddress[]::new));
      message.setSubject(Escapes.oneLine(mail.subject()), UTF_8.name());
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setContent(
          new MimeMultipart("alternative", part(mail.text(), "plain"), part(mail.html(), "html")));
      Transport.send(message, config.get("smtp.user").orElse(null), password().orElse(null));
    } catch (MessagingException e) {
      throw new BelfryException(
          "cannot send mail through "
              + config.require("smtp.host")
              + ": "
              + BelfryException.describe(e),
          e);
    }
  }

  private static MimeBodyPart part(String text, String subtype) throws MessagingException {
    var part = new MimeBodyPart();
    part.setText(text, UTF_8.name(), subtype);
    return part;
  }
}
