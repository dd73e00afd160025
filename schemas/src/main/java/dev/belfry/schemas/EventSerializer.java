package dev.belfry.schemas;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;

/** Writes what {@link Event#toMap} holds, without building it or escaping each name again. */
final class EventSerializer extends JsonSerializer<Event> {
  private final Map<Class<?>, SerializedString[]> namesByType = new ConcurrentHashMap<>();

  @Override
  public void serialize(Event event, JsonGenerator out, SerializerProvider others)
      throws IOException {
    List<Schema.Field> fields = event.record().getSchema().getFields();
    SerializedString[] names =
        namesByType.computeIfAbsent(
            event.record().getClass(),
            type ->
                fields.stream()
                    .map(field -> new SerializedString(field.name()))
                    .toArray(SerializedString[]::new));
    out.writeStartObject();
    out.writeStringField("type", event.type());
    for (Schema.Field field : fields) {
      out.writeFieldName(names[field.pos()]);
      Object value = AvroJson.valueOf(event.record(), field);
      if (value instanceof String text) {
        out.writeString(text);
      } else {
        others.defaultSerializeValue(value, out);
      }
    }
    out.writeEndObject();
  }
}
