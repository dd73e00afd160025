package dev.belfry.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.SaslAuthenticateRequest;
import org.apache.kafka.common.requests.SaslHandshakeRequest;

/**
 * A bare connection to the embedded broker, for a request that Kafka's Admin client has no method
 * for.
 */
final class BrokerConnection implements AutoCloseable {
  private final Socket socket;
  private int requests;

  BrokerConnection(EmbeddedKafka.Options kafka) throws IOException {
    socket = new Socket(EmbeddedKafka.LOOPBACK, kafka.port());
    socket.setSoTimeout(30_000);
    call(new SaslHandshakeRequest.Builder(new SaslHandshakeRequestData().setMechanism("PLAIN")));
    call(
        new SaslAuthenticateRequest.Builder(
            new SaslAuthenticateRequestData()
                .setAuthBytes(
                    ("\0" + EmbeddedKafka.USER + "\0" + kafka.password()).getBytes(UTF_8))));
  }

  void call(AbstractRequest.Builder<?> builder) throws IOException {
    AbstractRequest request = builder.build();
    var header = new RequestHeader(request.apiKey(), request.version(), "belfry", ++requests);
    ByteBuffer bytes = request.serializeWithHeader(header);
    Channels.newChannel(socket.getOutputStream())
        .write(
            ByteBuffer.allocate(Integer.BYTES + bytes.remaining())
                .putInt(bytes.remaining())
                .put(bytes)
                .flip());
    var in = new DataInputStream(socket.getInputStream());
    for (Errors error :
        AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header)
            .errorCounts()
            .keySet()) {
      error.maybeThrow();
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
