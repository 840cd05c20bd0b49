package dev.driftgate.sql;

import java.util.List;

/** One statement's tokens, without its semicolon, and the hints in and around it. */
public record Statement(Source source, List<Token> tokens, List<Hint> hints) {}
