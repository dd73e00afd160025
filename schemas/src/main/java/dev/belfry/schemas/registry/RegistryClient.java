package dev.belfry.schemas.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.schemas.BelfryException;
import dev.belfry.schemas.ClientConfig;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Schemas by id, and ids by schema. Neither ever changes, so both are cached for good. */
public final class RegistryClient {
  private static final Logger LOG = LoggerFactory.getLogger(RegistryClient.class);
  private static final String COMPATIBILITY = "FULL_TRANSITIVE";

  /** The error's code when the registry's mode, such as READONLY, allows no registration. */
  private static final Integer NOT_PERMITTED = 42205;

  private final RegistryHttp http;
  private final boolean autoRegister;
  private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();
  private final AtomicBoolean hasWarned = new AtomicBoolean();

  public RegistryClient(ClientConfig config) {
    this.http = new RegistryHttp(config);
    this.autoRegister = config.flag("auto.register.schemas", true);
  }

  /**
   * The schema as its {@code .avsc} file has it, without the hints that Avro's Java generator adds.
   */
  public static String textOf(Schema schema) {
    return schema
        .toString()
        .replace("{\"type\":\"string\",\"avro.java.string\":\"String\"}", "\"string\"")
        .replace(",\"avro.java.string\":\"String\"", "");
  }

  public int idOf(String subject, Schema schema) {
    return idOf(subject, schema, () -> {});
  }

  /** It runs {@code beforeWriting} if the schema has to be registered. */
  int idOf(String subject, Schema schema, Runnable beforeWriting) {
    // Looking up first lets a role that may only read the registry use what the scheduler
    // registered.
    RegistryHttp.Answer answer = lookUp(subject, schema);
    if (answer.status() == 404) {
      if (!autoRegister) {
        throw notRegisteredYet(subject, schema, "auto.register.schemas is false");
      }
      beforeWriting.run();
      answer = register(subject, schema);
    }
    if (!(answer.body().get("id") instanceof Integer id)) {
      throw new BelfryException(lacks(subject, schema) + ": " + answer.body().get("message"));
    }
    schemas.putIfAbsent(id, schema);
    return id;
  }

  private RegistryHttp.Answer register(String subject, Schema schema) {
    Optional<String> levelRefused = setCompatibility(subject);
    RegistryHttp.Answer answer;
    try {
      answer = http.call("POST", pathOf(subject) + "/versions", Map.of("schema", textOf(schema)));
    } catch (RegistryRefusalException e) {
      throw notRegisteredYet(subject, schema, BelfryException.describe(e));
    }
    if (NOT_PERMITTED.equals(answer.body().get("error_code"))) {
      throw notRegisteredYet(subject, schema, String.valueOf(answer.body().get("message")));
    }
    if (answer.status() == 200 && levelRefused.isPresent() && !hasWarned.getAndSet(true)) {
      LOG.warn(
          "Registered {} without setting its compatibility, because {}. Have the registry's administrator set Belfry's subjects to {}",
          subject,
          levelRefused.get(),
          COMPATIBILITY);
    }
    return answer;
  }

  /**
   * Gives the reason if it could not. The level only guards against other writers, so a role that
   * may register but not configure, such as Confluent's DeveloperWrite, goes on without it.
   */
  private Optional<String> setCompatibility(String subject) {
    try {
      int status =
          http.call(
                  "PUT",
                  "/config/" + URLEncoder.encode(subject, UTF_8),
                  Map.of("compatibility", COMPATIBILITY))
              .status();
      return status == 200
          ? Optional.empty()
          : Optional.of("the schema registry answered HTTP " + status);
    } catch (RegistryRefusalException e) {
      return Optional.of(BelfryException.describe(e));
    }
  }

  /** Someone else can still register it, so a role waits. */
  private static RegistryUnavailableException notRegisteredYet(
      String subject, Schema schema, String reason) {
    return new RegistryUnavailableException(
        "%s, and this process cannot register it: %s. Run `belfry schemas --register` with credentials that may write"
            .formatted(lacks(subject, schema), reason));
  }

  private static String lacks(String subject, Schema schema) {
    return "the schema registry does not have " + schema.getName() + " under " + subject;
  }

  public boolean has(String subject, Schema schema) {
    return lookUp(subject, schema).status() == 200;
  }

  /** False only if the registry says that it has no such subject. */
  public boolean mayHave(String subject) {
    return version(subject, "latest").status() != 404;
  }

  /** Every schema that has been registered under a subject, by its id. */
  public Map<Integer, Schema> versionsOf(String subject) {
    Map<Integer, Schema> versions = new TreeMap<>();
    int newest =
        version(subject, "latest").body().get("version") instanceof Integer last ? last : 0;
    for (int version = 1; version <= newest; version++) {
      if (version(subject, Integer.toString(version)).body().get("id") instanceof Integer id) {
        find(id).ifPresent(schema -> versions.put(id, schema));
      }
    }
    return versions;
  }

  private RegistryHttp.Answer lookUp(String subject, Schema schema) {
    return askOwnContext("POST", pathOf(subject), Map.of("schema", textOf(schema)));
  }

  private RegistryHttp.Answer version(String subject, String version) {
    return askOwnContext("GET", pathOf(subject) + "/versions/" + version, null);
  }

  /**
   * What its default context lacks, Confluent's registry seeks in the others, and answers for a
   * subject like {@code :.staging:name}. Each context counts its own ids, so that one is of no use.
   */
  private RegistryHttp.Answer askOwnContext(String method, String path, @Nullable Object body) {
    RegistryHttp.Answer answer = http.call(method, path, body);
    boolean isForeign =
        answer.body().get("subject") instanceof String found
            && found.matches(":\\.[^:]+:.*")
            && !http.namesContext();
    return isForeign ? new RegistryHttp.Answer(404, Map.of()) : answer;
  }

  private static String pathOf(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, UTF_8);
  }

  /** Empty if the registry shows no Avro schema under this id. */
  public Optional<Schema> find(int id) {
    try {
      return Optional.of(schemaOf(id));
    } catch (SerializationException e) {
      return Optional.empty();
    }
  }

  /** Asks again, since a wrong registry may have given the answer that is cached. */
  public Optional<Schema> refresh(int id) {
    try {
      Schema fresh = fetch("/schemas/ids/" + id);
      schemas.put(id, fresh);
      return Optional.of(fresh);
    } catch (SerializationException e) {
      return Optional.empty();
    }
  }

  Schema schemaOf(int id) {
    Schema known = schemas.get(id);
    if (known == null) {
      known = fetch("/schemas/ids/" + id);
      schemas.put(id, known);
    }
    return known;
  }

  Schema schemaOf(UUID guid) {
    return fetch("/schemas/guids/" + guid);
  }

  private Schema fetch(String path) {
    if (!(http.call("GET", path, null).body().get("schema") instanceof String text)) {
      throw new SerializationException("the registry has no schema at " + path);
    }
    try {
      return new Schema.Parser().parse(text);
    } catch (AvroRuntimeException e) {
      throw new SerializationException("the schema at " + path + " is not Avro", e);
    }
  }
}
