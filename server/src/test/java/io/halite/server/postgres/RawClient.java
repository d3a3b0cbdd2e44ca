package io.halite.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import io.halite.server.testing.Served;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Sends any bytes at all, which no driver would. */
final class RawClient implements AutoCloseable {
  static final int VERSION = 3 << 16;

  /** Its type, and its body with each byte as a character. */
  record Reply(char type, String body) {}

  private final Socket socket;
  private final DataInputStream in;

  RawClient(Served served) throws IOException {
    socket =
        new Socket(
            InetAddress.getLoopbackAddress(), served.server.postgresUri().orElseThrow().getPort());
    in = new DataInputStream(socket.getInputStream());
  }

  static RawClient loggedIn(Served served) throws Exception {
    RawClient client = new RawClient(served);
    String challenge = client.challenge(Served.ADMIN);
    List<String> parts = Splitter.on(',').splitToList(challenge);
    PBEKeySpec password =
        new PBEKeySpec(
            Served.password(Served.ADMIN).toCharArray(),
            Base64.getDecoder().decode(parts.get(1).substring(2)),
            Integer.parseInt(parts.get(2).substring(2)),
            256);
    byte[] salted =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(password).getEncoded();
    byte[] key = Hashing.hmacSha256(salted).hashString("Client Key", UTF_8).asBytes();
    String last = "c=biws," + parts.get(0);
    byte[] proof =
        Hashing.hmacSha256(Hashing.sha256().hashBytes(key).asBytes())
            .hashString("n=,r=abc," + challenge + "," + last, UTF_8)
            .asBytes();
    for (int i = 0; i < proof.length; i++) {
      proof[i] ^= key[i];
    }
    client.send(
        'p', (Object) (last + ",p=" + Base64.getEncoder().encodeToString(proof)).getBytes(UTF_8));
    assertThat(client.answer()).endsWith("KZ");
    return client;
  }

  /** Starts a login, and gives SCRAM's nonce, salt and count. */
  String challenge(String user) throws IOException {
    start(VERSION, "user", user, "");
    assertThat(read().body()).contains(Scram.MECHANISM);
    byte[] first = "n,,n=,r=abc".getBytes(UTF_8);
    send('p', Scram.MECHANISM, first.length, first);
    return read().body().substring(4);
  }

  /** A message with no type. Text is followed by a zero byte, and bytes by nothing. */
  void start(Object... fields) throws IOException {
    byte[] body = encode(fields);
    raw(body.length + 4, body);
  }

  RawClient send(char type, Object... fields) throws IOException {
    byte[] body = encode(fields);
    raw(type, body.length + 4, body);
    return this;
  }

  void raw(Object... fields) throws IOException {
    socket.getOutputStream().write(encode(fields));
  }

  private static byte[] encode(Object... fields) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (Object field : fields) {
      if (field instanceof Integer number) {
        out.writeInt(number);
      } else if (field instanceof Short number) {
        out.writeShort(number);
      } else if (field instanceof Character letter) {
        out.write(letter);
      } else {
        out.write(field instanceof byte[] raw ? raw : (field + "\0").getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  /** Null once the server has closed the connection. */
  Reply read() throws IOException {
    int type = in.read();
    return type < 0
        ? null
        : new Reply(
            (char) type, new String(in.readNBytes(in.readInt() - 4), StandardCharsets.ISO_8859_1));
  }

  /** The types of the replies up to the next Z or a fatal error, with each error's SQLSTATE. */
  String answer() throws IOException {
    StringBuilder types = new StringBuilder();
    for (Reply reply = read(); reply != null; reply = read()) {
      types.append(reply.type());
      if (reply.type() == 'E') {
        int code = reply.body().indexOf("\0C") + 2;
        types.append('(').append(reply.body(), code, code + 5).append(')');
      }
      if (reply.type() == 'Z' || reply.body().startsWith("SFATAL")) {
        break;
      }
    }
    return types.toString();
  }

  String sync() throws IOException {
    return send('S').answer();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
