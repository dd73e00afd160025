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
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.kafka.common.errors.SerializationException;

/** Schemas by id, and ids by schema. Neither ever changes, so both are cached for good. */
public final class RegistryClient {
  private final RegistryHttp http;
  private final boolean autoRegister;
  private final Map<Integer, Schema> schemas = new ConcurrentHashMap<>();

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
    String name = URLEncoder.encode(subject, UTF_8);
    Map<String, String> request = Map.of("schema", textOf(schema));
    // Looking up first lets a role that may only read the registry use what the scheduler
    // registered.
    RegistryHttp.Answer answer = http.call("POST", "/subjects/" + name, request);
    if (answer.status() == 404 && autoRegister) {
      beforeWriting.run();
      http.call("PUT", "/config/" + name, Map.of("compatibility", "FULL_TRANSITIVE"));
      answer = http.call("POST", "/subjects/" + name + "/versions", request);
    }
    if (!(answer.body().get("id") instanceof Integer id)) {
      throw new BelfryException(
          "the schema registry does not have "
              + schema.getName()
              + " under "
              + subject
              + ": "
              + answer.body().get("message")
              + (autoRegister
                  ? ""
                  : ". auto.register.schemas is false, so register it with `belfry schemas --register`"));
    }
    schemas.putIfAbsent(id, schema);
    return id;
  }

  public boolean has(String subject, Schema schema) {
    return http.call(
                "POST",
                "/subjects/" + URLEncoder.encode(subject, UTF_8),
                Map.of("schema", textOf(schema)))
            .status()
        == 200;
  }

  /** False only if the registry says that it has no such subject. */
  public boolean mayHave(String subject) {
    return http.call("GET", versionsPath(subject) + "/latest", null).status() != 404;
  }

  /** Every schema that has been registered under a subject, by its id. */
  public Map<Integer, Schema> versionsOf(String subject) {
    Map<Integer, Schema> versions = new TreeMap<>();
    int newest =
        http.call("GET", versionsPath(subject) + "/latest", null).body().get("version")
                instanceof Integer last
            ? last
            : 0;
    for (int version = 1; version <= newest; version++) {
      if (http.call("GET", versionsPath(subject) + "/" + version, null).body().get("id")
          instanceof Integer id) {
        find(id).ifPresent(schema -> versions.put(id, schema));
      }
    }
    return versions;
  }

  private static String versionsPath(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, UTF_8) + "/versions";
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
