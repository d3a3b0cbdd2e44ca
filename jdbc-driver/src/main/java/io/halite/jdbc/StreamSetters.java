package io.halite.jdbc;

import com.google.common.io.ByteStreams;
import io.halite.error.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A prepared statement's setters of streams. Each reads its stream at once, and leaves it open. */
abstract class StreamSetters extends ParameterSetters {
  private static final int BUFFER = 8192;

  StreamSetters(
      HaliteConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int holdability) {
    super(connection, handle, signature, holdability);
  }

  private void setBytes(int index, @Nullable InputStream stream, long length) throws SQLException {
    SqlErrors.checkNotNegative("length of a stream", length);
    byte[] bytes;
    try {
      bytes = stream == null ? null : ByteStreams.limit(stream, length).readAllBytes();
    } catch (IOException failure) {
      throw unreadable(failure);
    }
    checkLength(bytes == null ? length : bytes.length, length);
    setObject(index, bytes);
  }

  private void setText(int index, @Nullable Reader reader, long length) throws SQLException {
    SqlErrors.checkNotNegative("length of a stream", length);
    if (reader == null) {
      setObject(index, null);
      return;
    }
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[BUFFER];
    try {
      for (int count = 0; count >= 0 && text.length() < length; ) {
        count = reader.read(buffer, 0, (int) Math.min(BUFFER, length - text.length()));
        text.append(buffer, 0, Math.max(0, count));
      }
    } catch (IOException failure) {
      throw unreadable(failure);
    }
    checkLength(text.length(), length);
    setObject(index, text);
  }

  private static @Nullable Reader text(@Nullable InputStream ascii) {
    return ascii == null
        ? null
        : new InputStreamReader(ascii, StandardCharsets.US_ASCII.newDecoder());
  }

  private static void checkLength(long read, long length) throws SQLException {
    if (read < length) {
      throw SqlErrors.of(
          ErrorCode.INVALID_ARGUMENT,
          "The stream ends after " + read + " of its stated length of " + length);
    }
  }

  private static SQLException unreadable(IOException failure) {
    return SqlErrors.of(Parameters.unreadable(failure));
  }

  @Override
  public void setBinaryStream(int index, @Nullable InputStream value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBinaryStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setBytes(index, value, length);
  }

  @Override
  public void setBinaryStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    setBytes(index, value, length);
  }

  @Override
  public void setBlob(int index, @Nullable InputStream value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBlob(int index, @Nullable InputStream value, long length) throws SQLException {
    setBytes(index, value, length);
  }

  @Override
  public void setCharacterStream(int index, @Nullable Reader value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setCharacterStream(int index, @Nullable Reader value, int length)
      throws SQLException {
    setText(index, value, length);
  }

  @Override
  public void setCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    setText(index, value, length);
  }

  @Override
  public void setNCharacterStream(int index, @Nullable Reader value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNCharacterStream(int index, @Nullable Reader value, long length)
      throws SQLException {
    setText(index, value, length);
  }

  @Override
  public void setClob(int index, @Nullable Reader value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setClob(int index, @Nullable Reader value, long length) throws SQLException {
    setText(index, value, length);
  }

  @Override
  public void setNClob(int index, @Nullable Reader value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNClob(int index, @Nullable Reader value, long length) throws SQLException {
    setText(index, value, length);
  }

  @Override
  public void setAsciiStream(int index, @Nullable InputStream value) throws SQLException {
    setObject(index, text(value));
  }

  @Override
  public void setAsciiStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    setText(index, text(value), length);
  }

  @Override
  public void setAsciiStream(int index, @Nullable InputStream value, long length)
      throws SQLException {
    setText(index, text(value), length);
  }

  @Override
  @Deprecated
  public void setUnicodeStream(int index, @Nullable InputStream value, int length)
      throws SQLException {
    throw SqlErrors.unsupported("setUnicodeStream: use setCharacterStream");
  }
}
