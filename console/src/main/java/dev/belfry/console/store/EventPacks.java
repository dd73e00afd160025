package dev.belfry.console.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.belfry.model.text.Times;
import dev.belfry.schemas.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The bytes of events, compressed together. One event is too short to compress, but most of it is
 * ids, times and a URL that its neighbours repeat.
 *
 * <p>A pack is a series of events, each after its length. The last pack is written again by every
 * commit that adds to it, so events that come one at a time take no more room than a burst does.
 */
public final class EventPacks {
  /** A larger pack would save little, and all of it is unpacked to show one event. */
  private static final int PACK_BYTES = 24_000;

  /** Where an event is: its pack, and its first byte once that is unpacked. */
  public record Address(long pack, int start) {}

  record Packed(long id, ByteBuffer deflated) {}

  private final Writer writer;
  private final ByteArrayOutputStream open = new ByteArrayOutputStream();
  private long openId;
  private Instant newest = Instant.EPOCH;
  private boolean isWritten = true;

  EventPacks(Writer writer) throws SQLException {
    this.writer = writer;
    this.openId = writer.number("select coalesce(max(id), 0) + 1 from event_packs");
  }

  Address add(byte[] avro, Instant occurredAt) throws SQLException {
    if (open.size() > 0 && open.size() + avro.length > PACK_BYTES) {
      flush();
      open.reset();
      openId++;
      newest = Instant.EPOCH;
    }
    var address = new Address(openId, open.size());
    open.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(avro.length).array());
    open.writeBytes(avro);
    newest = Times.later(newest, occurredAt);
    isWritten = false;
    return address;
  }

  /** To be called before each commit. */
  void flush() throws SQLException {
    if (!isWritten) {
      writer.run("replace into event_packs values (?, ?, ?)", openId, newest, deflate(open));
      isWritten = true;
    }
  }

  /** The events at these addresses, which must have been read at the same moment as this is. */
  public static List<byte[]> read(Database database, List<Address> addresses) {
    Map<Long, byte[]> packs =
        database
            .list(
                Packed.class,
                "select id, deflated from event_packs where id in (select value from json_each(?))",
                Json.write(addresses.stream().map(Address::pack).toList()))
            .stream()
            .collect(toMap(Packed::id, packed -> inflate(packed.deflated().array())));
    return addresses.stream()
        .map(address -> eventAt(requireNonNull(packs.get(address.pack())), address.start()))
        .toList();
  }

  private static byte[] eventAt(byte[] pack, int start) {
    int from = start + Integer.BYTES;
    return Arrays.copyOfRange(pack, from, from + ByteBuffer.wrap(pack).getInt(start));
  }

  private static byte[] deflate(ByteArrayOutputStream pack) {
    var deflated = new ByteArrayOutputStream();
    try (var out = new DeflaterOutputStream(deflated)) {
      pack.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return deflated.toByteArray();
  }

  private static byte[] inflate(byte[] deflated) {
    try (var in = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
