package dev.belfry.client;

import dev.belfry.protocol.Envelope;
import dev.belfry.protocol.Report;
import dev.belfry.protocol.Status;
import java.time.Instant;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Packs and unpacks the records that carry exactly one of several optional bodies. */
public final class Wrappers {
  private Wrappers() {}

  public static Report report(SpecificRecord body) {
    return wrap(new Report(), body);
  }

  public static Envelope envelope(String to, Instant sentAt, SpecificRecord body) {
    var envelope = new Envelope();
    envelope.setTo(to);
    envelope.setSentAt(sentAt);
    return wrap(envelope, body);
  }

  /** A null body says that the subject has gone. */
  public static Status status(String owner, String subject, @Nullable SpecificRecord body) {
    var status = new Status();
    status.setOwner(owner);
    status.setSubject(subject);
    return body == null ? status : wrap(status, body);
  }

  /** Null if the wrapper is empty, as when its body is of a kind that a later Belfry added. */
  public static @Nullable SpecificRecord bodyOf(SpecificRecord wrapper) {
    for (Schema.Field field : wrapper.getSchema().getFields()) {
      if (wrapper.get(field.pos()) instanceof SpecificRecord body) {
        return body;
      }
    }
    return null;
  }

  private static <W extends SpecificRecord> W wrap(W wrapper, SpecificRecord body) {
    String name = body.getSchema().getFullName();
    for (Schema.Field field : wrapper.getSchema().getFields()) {
      if (field.schema().isUnion() && field.schema().getIndexNamed(name) != null) {
        wrapper.put(field.pos(), body);
        return wrapper;
      }
    }
    throw new IllegalArgumentException(wrapper.getSchema().getName() + " cannot carry " + name);
  }
}
