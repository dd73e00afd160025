package dev.belfry.model.document;

import dev.belfry.model.ActionSpec;
import dev.belfry.model.text.Field;
import dev.belfry.model.text.Scalars;
import dev.belfry.templates.Piece;
import dev.belfry.templates.Template;
import dev.belfry.templates.web.Url;
import dev.belfry.text.InvalidValue;
import dev.belfry.text.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads one action. */
final class ActionReader {
  static final List<String> KEYS = List.of("shell", "http", "email", "plugin", "noop");

  private static final List<String> METHODS =
      List.of("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS");
  private static final Set<String> MANAGED_HEADERS =
      Set.of("connection", "content-length", "expect", "host", "transfer-encoding", "upgrade");

  private static final Pattern ADDRESS =
      Pattern.compile("[^\\s@<>]++@[^\\s@<>]++( x)?|[^<>]*+<[^\\s@<>]++@[^\\s@<>]++>");

  private final TemplateScope scope;

  ActionReader(TemplateScope scope) {
    this.scope = scope;
  }

  /** The field's name is the kind of action, and it is in its long form. */
  ActionSpec read(Field action) {
    if (!action.required().isSet()) {
      return new ActionSpec.Noop();
    }
    return switch (action.name()) {
      case "shell" -> new ShellReader(scope).read(action);
      case "http" -> http(action);
      case "email" -> email(action);
      case "plugin" -> plugin(action);
      default -> {
        if (!action.flag(true)) {
          action.error("false is no action", "write noop: true");
        }
        yield new ActionSpec.Noop();
      }
    };
  }

  private ActionSpec http(Field http) {
    http.withKeys(
        List.of(
            "url", "method", "headers", "json", "body", "timeout", "follow_redirects", "outputs"));
    if (http.get("json").isSet() && http.get("body").isSet()) {
      http.get("body").error("a request has json or body, but not both", null);
    }
    checkTree(http.get("json"));
    return new ActionSpec.Http(
        scope.template(http.get("url").required(), Url::checkSamples).orElse("").strip(),
        http.get("method").as(ActionReader::method).orElse(null),
        headers(http.get("headers")),
        http.get("json").plain(),
        scope.template(http.get("body")).orElse(null),
        http.get("timeout").positiveDuration().orElse(null),
        http.get("follow_redirects").flag(false),
        outputs(http.get("outputs")));
  }

  private Map<String, String> headers(Field mapping) {
    Map<String, String> headers = new LinkedHashMap<>();
    for (Field header : mapping.entries()) {
      if (!header.name().matches("[\\w!#$%&'*+.^`|~-]+")) {
        header.error("this cannot be the name of a header", null);
      } else if (MANAGED_HEADERS.contains(header.name().toLowerCase(Locale.ROOT))) {
        header.error("this header is set by the HTTP client", null);
      }
      headers.keySet().removeIf(header.name()::equalsIgnoreCase);
      headers.put(header.name(), scope.template(header).orElse(""));
    }
    return headers;
  }

  private Map<String, String> outputs(Field mapping) {
    if (mapping.isSet() && scope.isForCallback()) {
      mapping.error("only a task has outputs", "remove them");
    }
    Map<String, String> outputs = new LinkedHashMap<>();
    for (Field output : mapping.entries()) {
      output.attempt(() -> Scalars.id(output.name()));
      if (output.name().equals(ActionSpec.Http.STATUS)) {
        output.error("this output is always the response's status", "give it another name");
      }
      outputs.put(output.name(), scope.withResponse().template(output.required()).orElse(""));
    }
    return outputs;
  }

  private void checkTree(Field tree) {
    tree.leaves().forEach(scope::template);
    tree.keys()
        .filter(key -> Template.hasSyntax(key.name()))
        .forEach(
            key ->
                key.error(
                    "a key is no template",
                    "put quotes around a value that begins with {{, or write the whole mapping as one template"));
  }

  private static String method(String text) {
    return METHODS.stream()
        .filter(text.strip()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidValue(
                    "'" + text + "' is no HTTP method", Spelling.hint(text, METHODS).orElse(null)));
  }

  private ActionSpec email(Field email) {

    email.withKeys(
        List.of("to", "cc", "subject", "html"),
        Map.of("body", "use html", "html_content", "use html"));
    List<String> to = addresses(email.get("to").required());
    if (to.isEmpty() && email.get("to").isSet()) {
      email.get("to").error("it names nobody", null);
    }
    return new ActionSpec.Email(
        to,
        addresses(email.get("cc")),
        scope.template(email.get("subject")).orElse(null),
        scope.template(email.get("html")).orElse(null));
  }

  private List<String> addresses(Field list) {
    List<String> addresses = new ArrayList<>();
    for (Field item : list.items()) {
      scope.template(item, ActionReader::checkAddresses).ifPresent(addresses::add);
    }
    return addresses;
  }

  /** Only what the author wrote in full can be judged here. */
  private static void checkAddresses(List<Piece> pieces) {
    String text = Piece.textOf(pieces);
    if (pieces.stream().noneMatch(Piece.Value.class::isInstance)) {
      for (String address : text.replaceAll("\"[^\"]*\"|\\([^)]*\\)", "x").split("[,;]", -1)) {
        if (!address.isBlank() && !ADDRESS.matcher(address.strip()).matches()) {
          throw new InvalidValue(
              "'" + text + "' is no mail address", "separate addresses with commas");
        }
      }
    }
  }

  private ActionSpec plugin(Field plugin) {
    checkTree(plugin.withKeys(List.of("name", "config")).get("config"));
    return new ActionSpec.FromPlugin(
        plugin.get("name").required().as(Scalars::id).orElse(""),
        plugin.get("config").plainMapping());
  }
}
