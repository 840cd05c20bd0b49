package dev.driftgate.sql.shared.secrets;

import com.google.common.collect.ImmutableList;
import dev.driftgate.model.shared.WordParts;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names under which credentials are given, and the functions that take one. */
public final class SecretNames {
  private static final int LONGEST = 200;

  /** Every credential's name below, and every function that takes one, holds one of these. */
  static final ImmutableList<String> STEMS =
      ImmutableList.of(
          "pass", "pw", "secret", "token", "cred", "key", "auth", "sig", "sas", "cookie", "hook",
          "bearer", "jwt", "conn", "pat", "session", "crypt", "fernet", "hmac", "aes", "cipher",
          "login", "log_in", "bind", "ftp", "appid");

  /**
   * A name with "key" and one of these, or one of the stems, may be a credential whatever its
   * value.
   */
  private static final WordParts KEY_PURPOSES =
      new WordParts(
          List.of(
              "api",
              "access",
              "account",
              "private",
              "master",
              "aws",
              "subscription",
              "licen",
              "function",
              "shared"));

  private static final WordParts ANY_STEM = new WordParts(STEMS);

  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^A-Za-z0-9]++|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");

  /** Words after a name that say only which value it is, or how that is encoded. */
  private static final Pattern SUFFIX =
      Pattern.compile(
          "(?: ?\\d++| (?:v|value|val|str|string|text|plain|raw|literal|bytes|b64|base64|hex|pem|json"
              + "|content|header|old|new|prod|production|dev|test|staging|live)(?![a-z])\\d*+)++$");

  private static final Pattern CERTAIN =
      Pattern.compile(
          "(?:pass ?(?:word|wd|phrase|code)|pwd|(?:client|consumer|app|api|shared|signing|oauth2?) ?secret"
              + "|(?:access|refresh|auth|api|bearer|sas|security|aws|aws session|bot) ?token"
              + "|(?:access|account|api|private|master|secret|(?:en|de)?crypt(?:ion|o)?|sas|signing"
              + "|subscription|licen[cs]e|functions?|auth|shared|aes|hmac|cipher) ?key"
              + "|(?:access|aws|private) ?key ?id|(?:db|auth|user|admin|smtp|s?ftp|store|proxy) ?pass"
              + "|auth user info|webhook url)$"
              + "|(?:^| )fs azure (?:account key|sas|.*secret) (?!.*provider)");

  /** These are also the names of ordinary things: a coin, a parser's token, a stored secret. */
  private static final Pattern LIKELY =
      Pattern.compile(
          "(?:secret|token|credentials?|authorization|signature|cookie|conn(?:ection)?)$"
              + "|(?:^| )(?:auth|pass|pw|creds?|sig|sas|jwt|pat|bearer|webhook)$");

  /**
   * Matches a name such as {@code api_keys} or {@code secret_for_billing}, unless it only describes
   * a credential, as {@code secret_name} does.
   */
  private static final Pattern RELATED =
      Pattern.compile(
          "(?:^| )(?:passwords?|secrets?|tokens?|api ?keys?|j?session ?id|session$)\\b"
              + "(?!.*(?:names?|id|ur[il]|arn|type|path|file|scope|policy|column|address|symbol|version)$)");

  private static final Pattern NO_CREDENTIAL =
      Pattern.compile(
          "^(?:get|is|has|use|require[sd]?|enable|allow|must|contains|needs) "
              + "|(?:^| )(?:page|next|continuation|cursor|resume|sync) token$"
              + "|(?:^| )(?:primary|foreign|unique|sort|partition|cluster|dist|hash|row|cache|public|kms"
              + "|idempotency|surrogate|business|natural|object|s3|file|join|group) key$");

  /** The names in a list of credentials whose values are not secret. */
  private static final Pattern IDENTITY =
      Pattern.compile("(?i)(?:role|arn|user|username|host|type|region)$");

  /** Names that mean a credential only in a URL's query. */
  private static final Pattern URL_KEY = Pattern.compile("code|app[-_]id|api|tkn|sid");

  /**
   * A function that takes a credential.
   *
   * @param function the end of its name
   * @param index of the argument, counted from zero
   * @param key what the credential is
   */
  private record CredentialArgument(
      Pattern function, int index, String key, ValueEvidence evidence) {
    CredentialArgument(String function, int index, String key) {
      this(Pattern.compile("(?:" + function + ")$"), index, key, ValueEvidence.ANY);
    }
  }

  private static final String PASSWORD = "PASSWORD";

  /** The first match wins. */
  private static final ImmutableList<CredentialArgument> CREDENTIAL_ARGUMENTS =
      ImmutableList.of(
          new CredentialArgument("fernet|secretkeyspec|aes\\.new|aesgcm", 0, "ENCRYPTION_KEY"),
          new CredentialArgument("(?:en|de)crypt(?:_raw)?|cipheriv", 1, "ENCRYPTION_KEY"),
          new CredentialArgument("hmac\\.(?:new|digest)", 0, "SIGNING_KEY"),
          new CredentialArgument(
              "jwt\\.(?:encode|decode|sign|verify)|createhmac", 1, "SIGNING_KEY"),
          new CredentialArgument(
              "(?:shared|named)keycredential|aws4auth|basicawscredentials", 1, "SECRET_KEY"),
          new CredentialArgument("(?:key|sas)credential", 0, "KEY"),
          new CredentialArgument("clientsecretcredential", 2, "CLIENT_SECRET"),
          new CredentialArgument("(?:identity|certificate|azure)credential", -1, ""),
          new CredentialArgument(
              "(?:^|basic_?|digest|ntlm|proxy)auth|log_?[io]n|authenticate|auth_password|simple_bind(?:_s)?"
                  + "|passwordauthentication|(?:plain|password|user)credentials|networkcredential"
                  + "|credentials\\.basic|oracle(?:db)?\\.connect",
              1,
              PASSWORD),
          new CredentialArgument(
              "getconnection|(?:^|\\.)ftp(?:_tls)?|(?:pymysql|mysqldb|pymssql)\\.connect",
              2,
              PASSWORD),
          // LDAP and SSH clients. Other libraries use these names too, so more evidence is
          // required.
          new CredentialArgument(
              Pattern.compile("(?:^|\\.)connection$"), 2, PASSWORD, ValueEvidence.IRREGULAR),
          new CredentialArgument(
              Pattern.compile("(?:ssh|client)\\.connect$"), 3, PASSWORD, ValueEvidence.IRREGULAR));

  /** A function with such a name returns a message, and not the credential that it acts on. */
  private static final Pattern ACTS =
      Pattern.compile(
          "(?i)(?:(?:re)?set|rotate|change|update|check|valid|verify|refresh|renew|create|revoke|mask|hash|is_|has_).*");

  private static final Pattern VAULT =
      Pattern.compile(
          "(?:^|\\.)(?:try_)?secret$|secrets\\.get|(?:^|\\.)(?:get|read|fetch|load)\\w*(?:secret|token|password|cred)");

  /** Functions that return their first argument, as it is or in another encoding. */
  private static final Pattern CONVERSION =
      Pattern.compile(
          "(?:binary|base64\\w*+|hex(?:lify|_\\w++)?|b\\d\\d(?:en|de)code|cast|trim|buffer\\.from"
              + "|^(?:bytes|bytearray|str|string|atob|btoa|then|else|or|return|select))$");

  /** Functions that return one of their arguments. */
  private static final Pattern CHOICE = Pattern.compile("coalesce|nvl|ifnull");

  /** Functions that take the credential, but also a charset, a separator or a key to look up. */
  private static final Pattern MIXED =
      Pattern.compile("(?:(?:^|\\.)(?:en|de)code(?:tostring)?|concat|orelse)$");

  private static final Pattern LOOK_UP =
      Pattern.compile("(?:^|\\.)get(?:env|property|ordefault)?$");
  private static final Pattern SETTER =
      Pattern.compile("(?:^|\\.)(?:set|put|add|with|option|config|header|append)[^.]*$");
  private static final Pattern PAIRS = Pattern.compile("get|construct|insert|map$|struct$");

  private SecretNames() {}

  /**
   * Whether a driver's property holds a credential, however weak. A keyword such as true is not
   * one.
   */
  public static boolean isSecretProperty(String name, String value) {
    return isSecretProperty(name) && !SecretValues.isKeyword(value);
  }

  /** Whether a driver's property of this name holds a credential, unless its value is a switch. */
  static boolean isSecretProperty(String name) {
    return isSecret(name) || name.matches("(?i).*key(?:_base64)?");
  }

  /** Whether a word soon after this name, in SQL that cannot be read, may be a credential. */
  public static boolean mayFollow(String name, String word) {
    return isSecret(name) && SecretValues.meets(ValueEvidence.IRREGULAR, word);
  }

  /** Whether the name alone suggests a credential. */
  public static boolean isSecret(String name) {
    return evidence(name, true).compareTo(ValueEvidence.IRREGULAR) <= 0;
  }

  /** Whether this value, given under this name as an option, is a credential or holds one. */
  public static boolean holdsSecret(String name, String value) {
    return holdsSecret(evidence(name, true), value);
  }

  private static boolean holdsSecret(ValueEvidence needed, String value) {
    return (SecretValues.meets(needed, value) && SecretValues.isLiteral(value))
        || !SecretFinder.literals(value, TextKind.SETTING).isEmpty();
  }

  /**
   * Whether a table's value is a credential or holds one. A column such as {@code token} usually
   * holds ordinary codes, so its value must look generated.
   */
  public static boolean isSecretInColumn(String column, String value) {
    ValueEvidence needed = evidence(column, false);
    return holdsSecret(
        needed == ValueEvidence.ANY ? needed : needed.atLeast(ValueEvidence.GENERATED), value);
  }

  /**
   * What a value under this name must look like.
   *
   * @param option whether it is an option's name, which is seldom that of an ordinary thing
   */
  static ValueEvidence evidence(String name, boolean option) {
    if (!hasStem(name)) {
      return ValueEvidence.NONE;
    }
    String whole =
        BETWEEN_WORDS
            .matcher(name.substring(Math.max(0, name.length() - LONGEST)))
            .replaceAll(" ")
            .strip()
            .toLowerCase(Locale.ROOT);
    String words = SUFFIX.matcher(whole).replaceFirst("");
    if (NO_CREDENTIAL.matcher(words).find()) {
      return ValueEvidence.PLACEHOLDER;
    }
    if (CERTAIN.matcher(words).find() || whole.endsWith("secret string")) {
      return ValueEvidence.ANY;
    }
    if (LIKELY.matcher(words).find()) {
      return words.matches(".*conn(?:ection)?")
          ? whole.equals(words) ? ValueEvidence.NONE : ValueEvidence.GENERATED
          : option && !words.endsWith("auth") ? ValueEvidence.LONG : ValueEvidence.IRREGULAR;
    }
    return words.endsWith("key")
            || words.equals("appid")
            || words.equals("app id")
            || RELATED.matcher(words).find()
        ? ValueEvidence.GENERATED
        : ValueEvidence.NONE;
  }

  /** Whether only {@code key} suggests a credential, as in {@code order_key}. In lower case. */
  static boolean isPlainKey(String name) {
    return name.contains("key") && !hasStem(name.replace("key", "")) && !KEY_PURPOSES.occurIn(name);
  }

  static boolean hasStem(String name) {
    return ANY_STEM.occurIn(name);
  }

  /** As {@link #evidence}, in a list such as {@code CREDENTIALS = (...)}. */
  static ValueEvidence amongCredentials(String name) {
    return IDENTITY.matcher(name).find() ? ValueEvidence.PLACEHOLDER : ValueEvidence.ANY;
  }

  /** Whether a name, in lower case, means a credential in a URL's query though nowhere else. */
  static boolean isUrlKey(String name) {
    return URL_KEY.matcher(name).matches();
  }

  /**
   * The slot for an argument of a function, named in lower case; null if the argument is not a
   * credential.
   *
   * @param groups whether the brackets only group, as in {@code auth = (user, password)}
   * @param around the slot of the whole call
   */
  static @Nullable SecretSlot ofArgument(
      String function, int index, boolean groups, @Nullable SecretSlot around) {
    SecretSlot passed = around == null ? null : around.atLeast(ofOperand(function, index, groups));
    if (!hasStem(function)) {
      return passed;
    }
    for (CredentialArgument argument : CREDENTIAL_ARGUMENTS) {
      if (argument.function.matcher(function).find()) {
        // Some services take a key in the place of the user.
        return index == argument.index
            ? new SecretSlot(
                argument.key, argument.evidence, argument.evidence == ValueEvidence.ANY)
            : argument.key.equals(PASSWORD) && argument.index == 1 && index == 0
                ? new SecretSlot("USER", ValueEvidence.GENERATED, false)
                : new SecretSlot(argument.key, ValueEvidence.PLACEHOLDER, false);
      }
    }
    String last = function.substring(function.lastIndexOf('.') + 1);
    ValueEvidence named = evidence(last, false);
    if (named.compareTo(ValueEvidence.GENERATED) >= 0 || (groups && passed != null && index == 0)) {
      return passed;
    }
    // In setPassword('a', 'b'), the first may be the user.
    boolean setter =
        index == 0 && last.matches("(?:set|with)?(?:password|apikey|secretkey|accesstoken)");
    return new SecretSlot(
        last.replaceFirst("^(?:set|with)_?", ""), setter ? named : ValueEvidence.IRREGULAR, setter);
  }

  /** The evidence that an argument needs, where the whole call's value is a credential. */
  private static ValueEvidence ofOperand(String function, int index, boolean groups) {
    if (function.matches("iff?|nvl2")) {
      return index == 0 ? ValueEvidence.NONE : ValueEvidence.ANY;
    }
    if (groups || function.isEmpty()) {
      return groups && index == 0 ? ValueEvidence.ANY : ValueEvidence.GENERATED;
    }
    if (CHOICE.matcher(function).matches() || (index == 0 && CONVERSION.matcher(function).find())) {
      return ValueEvidence.ANY;
    }
    return (MIXED.matcher(function).find() && !(index == 1 && function.equals("decode")))
            || (index == 1 && LOOK_UP.matcher(function).find())
        ? ValueEvidence.IRREGULAR
        : ValueEvidence.GENERATED;
  }

  /** The evidence that the result of a function with this name needs. */
  static ValueEvidence ofResult(String function) {
    return !hasStem(function)
        ? ValueEvidence.NONE
        : evidence(function.replaceFirst("(?i)^_*+get", ""), false)
            .atLeast(
                ACTS.matcher(function).matches()
                    ? ValueEvidence.GENERATED
                    : ValueEvidence.IRREGULAR);
  }

  /**
   * The evidence that a value needs when it follows its name and a comma in this function's
   * arguments.
   */
  static ValueEvidence ofPair(String function) {
    return SETTER.matcher(function).find()
        ? ValueEvidence.ANY
        : PAIRS.matcher(function).find() ? ValueEvidence.IRREGULAR : ValueEvidence.GENERATED;
  }

  /** Whether the function fetches a credential, so that its arguments are only names. */
  static boolean isVault(String function) {
    return VAULT.matcher(function).find();
  }
}
