package dev.driftgate.internal.notebook;

import dev.driftgate.internal.template.text.RenderedText;
import dev.driftgate.internal.template.text.TemplatePiece;
import dev.driftgate.sql.Source;

/** Builds a text from parts of a source, and keeps the location of each. */
final class Excerpt {
  private final Source source;
  private final RenderedText text;

  Excerpt(Source source) {
    this.source = source;
    text = new RenderedText(source.text().length());
  }

  static Source of(Source source, int from, int to) {
    return Source.derived(
        source.text().substring(from, to), offset -> source.locate(from + offset));
  }

  Excerpt copy(int from, int to) {
    return put(source.text().substring(from, to), from);
  }

  /** Adds what the source spells at this offset. */
  Excerpt put(String value, int at) {
    text.append(new TemplatePiece(TemplatePiece.Type.TEXT, value, source, at), value);
    return this;
  }

  /** Adds the whole of another source. */
  Excerpt add(Source other) {
    text.append(new TemplatePiece(TemplatePiece.Type.TEXT, other.text(), other, 0), other.text());
    return this;
  }

  Source build() {
    return text.toSource(source);
  }
}
