package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a task or a callback runs. Its strings are templates. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = ActionSpec.Shell.class, name = "shell"),
  @JsonSubTypes.Type(value = ActionSpec.Http.class, name = "http"),
  @JsonSubTypes.Type(value = ActionSpec.Email.class, name = "email"),
  @JsonSubTypes.Type(value = ActionSpec.FromPlugin.class, name = "plugin"),
  @JsonSubTypes.Type(value = ActionSpec.Noop.class, name = "noop")
})
public sealed interface ActionSpec {
  /**
   * A script.
   *
   * @param fatalExits the statuses after which there is no retry and no further poll
   */
  record Shell(
      String run,
      Map<String, String> env,
      @Nullable String cwd,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Integer> fatalExits)
      implements ActionSpec {
    public static final int SKIP_STATUS = 99;
  }

  /**
   * A request.
   *
   * @param outputs templates that also read the response
   */
  record Http(
      String url,
      @Nullable String method,
      Map<String, String> headers,
      @Nullable Object json,
      @Nullable String body,
      @Nullable Duration timeout,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean followRedirects,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          Map<String, String> outputs)
      implements ActionSpec {
    /** The output that every request sets. */
    public static final String STATUS = "status";
  }

  record Email(List<String> to, List<String> cc, @Nullable String subject, @Nullable String html)
      implements ActionSpec {}

  record FromPlugin(String name, Map<String, @Nullable Object> config) implements ActionSpec {}

  record Noop() implements ActionSpec {}
}
