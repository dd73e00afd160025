package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.belfry.schemas.BelfryException;
import jakarta.mail.Address;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.internet.InternetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/**
 * Who has a mail, and who was refused it, across attempts. An address travels as a hash, since it
 * may come from a secret.
 */
final class MailProgress {
  private static final String SENT = "sent ";
  private static final String REFUSED = "refused ";

  private final Set<String> marks;
  private final Map<String, InternetAddress> everyone = new LinkedHashMap<>();
  private final List<String> invalid = new ArrayList<>();
  private final Map<String, String> reasons = new HashMap<>();

  MailProgress(Mailer.Mail mail, List<String> earlier) {
    marks = new LinkedHashSet<>(earlier);
    for (Recipients recipients : List.of(mail.to(), mail.cc())) {
      recipients.valid().forEach(address -> everyone.putIfAbsent(hash(address), address));
      invalid.addAll(recipients.invalid());
    }
  }

  Address[] pending() {
    return everyone.keySet().stream()
        .filter(hash -> !marks.contains(SENT + hash) && !marks.contains(REFUSED + hash))
        .map(everyone::get)
        .toArray(Address[]::new);
  }

  void sent(Address @Nullable [] addresses) {
    Stream.ofNullable(addresses)
        .flatMap(Arrays::stream)
        .forEach(address -> marks.add(SENT + hash(address)));
  }

  /** Notes how far it got. A reply of 500 or more is for good. */
  void failed(MessagingException failure, String host) {
    if (failure instanceof SendFailedException partly) {
      sent(partly.getValidSentAddresses());
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SMTPAddressFailedException refusal) {
        refused(refusal.getAddress(), refusal.getReturnCode(), refusal);
      }
    }
    for (Address address : pending()) {
      if (failure instanceof SMTPSendFailedException refusal && refusal.getReturnCode() >= 400) {
        refused(address, refusal.getReturnCode(), refusal);
      }
      reasons.putIfAbsent(
          hash(address),
          "cannot send mail through " + host + ": " + BelfryException.describe(failure));
    }
  }

  private void refused(Address address, int code, Exception refusal) {
    if (reasons.putIfAbsent(hash(address), String.valueOf(refusal.getMessage()).strip()) == null
        && code >= 500) {
      marks.add(REFUSED + hash(address));
    }
  }

  ActionResult result() {
    Map<String, List<String>> missed = new LinkedHashMap<>();
    invalid.forEach(
        text ->
            missed
                .computeIfAbsent("that is not one mail address", reason -> new ArrayList<>())
                .add("'" + text + "'"));
    everyone.forEach(
        (hash, address) -> {
          if (!marks.contains(SENT + hash)) {
            missed
                .computeIfAbsent(
                    reasons.getOrDefault(hash, "the server has refused it"),
                    reason -> new ArrayList<>())
                .add(address.getAddress());
          }
        });
    if (missed.isEmpty()) {
      return everyone.isEmpty()
          ? ActionResult.failed(
              "the mail has no recipient once it is rendered", ActionResult.Retry.FUTILE)
          : ActionResult.SUCCESS;
    }
    boolean isFutile = pending().length == 0;
    // Whoever retries a dead letter by hand has mended something, so the refused get another try.
    marks.removeIf(mark -> isFutile && mark.startsWith(REFUSED));
    return ActionResult.failed(
        missed.entrySet().stream()
            .map(
                group ->
                    "no mail went to "
                        + String.join(", ", group.getValue())
                        + ": "
                        + group.getKey())
            .collect(joining("; ")),
        new ActionResult.Retry(isFutile, Duration.ZERO, null, List.copyOf(marks)));
  }

  private static String hash(Address address) {
    return UUID.nameUUIDFromBytes(
            ((InternetAddress) address).getAddress().toLowerCase(Locale.ROOT).getBytes(UTF_8))
        .toString();
  }
}
