package dev.belfry.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.belfry.templates.Piece;
import dev.belfry.templates.web.Escapes;
import dev.belfry.text.InvalidValue;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import java.io.UnsupportedEncodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Who a mail goes to.
 *
 * @param invalid what was meant as an address and is none; it keeps the mail from nobody else
 */
public record Recipients(List<InternetAddress> valid, List<String> invalid) {
  static final Recipients NOBODY = new Recipients(List.of(), List.of());

  private static final Pattern MORE_THAN_AN_ADDRESS = Pattern.compile("[,;:<>\\r\\n]");

  /** One address or several, separated by commas or semicolons, all of which must be valid. */
  public static Recipients parse(String text) {
    var recipients = new Recipients(new ArrayList<>(), new ArrayList<>());
    recipients.add(text);
    if (!recipients.invalid.isEmpty() || recipients.valid.isEmpty()) {
      throw new InvalidValue("'" + text + "' is no mail address");
    }
    return recipients;
  }

  static Recipients of(List<String> sources, Function<String, List<Piece>> pieces) {
    var recipients = new Recipients(new ArrayList<>(), new ArrayList<>());
    for (String source : sources) {
      recipients.add(
          pieces.apply(source).stream()
              .map(
                  piece ->
                      piece instanceof Piece.Value value ? recipients.checked(value) : piece.text())
              .collect(joining()));
    }
    return recipients;
  }

  List<String> asWritten() {
    return Stream.concat(valid.stream().map(InternetAddress::toUnicodeString), invalid.stream())
        .toList();
  }

  /**
   * The author or the operator may list several in one text. Any other value is one address, or a
   * list of them, and cannot add another.
   */
  private String checked(Piece.Value value) {
    List<String> items =
        value.value() instanceof List<?> list
            ? list.stream().map(String::valueOf).toList()
            : List.of(value.text());
    Map<Boolean, List<String>> byFitness =
        items.stream()
            .collect(
                Collectors.partitioningBy(
                    item ->
                        !value.origin().isData() || !MORE_THAN_AN_ADDRESS.matcher(item).find()));
    invalid.addAll(requireNonNull(byFitness.get(false)));
    return String.join(", ", requireNonNull(byFitness.get(true)));
  }

  private void add(String text) {
    try {
      for (InternetAddress address :
          InternetAddress.parseHeader(Escapes.oneLine(text).replace(';', ','), false)) {
        add(address);
      }
    } catch (AddressException e) {
      invalid.add(text);
    }
  }

  private void add(InternetAddress written) {
    String local = StringUtils.substringBeforeLast(written.getAddress(), "@");
    try {
      var address =
          new InternetAddress(
              local
                  + "@"
                  + Escapes.domain(StringUtils.substringAfterLast(written.getAddress(), "@")),
              written.getPersonal(),
              UTF_8.name());
      address.validate();
      if (StringUtils.isAsciiPrintable(local)) {
        valid.add(address);
        return;
      }
    } catch (AddressException
        | UnsupportedEncodingException
        | IllegalArgumentException
        | InvalidValue e) {
      // It is named with the others that got no mail.
    }
    invalid.add(written.getAddress());
  }
}
