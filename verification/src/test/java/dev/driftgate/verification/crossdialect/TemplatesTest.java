package dev.driftgate.verification.crossdialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableMap;
import dev.driftgate.Dialect;
import dev.driftgate.databricks.Databricks;
import dev.driftgate.internal.template.Templates;
import dev.driftgate.internal.template.text.Variables;
import dev.driftgate.model.SchemaException;
import dev.driftgate.snowflake.Snowflake;
import dev.driftgate.sql.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TemplatesTest {
  private static final Variables VARIABLES =
      new Variables(
          Map.of(
              "env",
              "dev",
              "n",
              2L,
              "flag",
              true,
              "empty",
              "",
              "tricky",
              "{{ n }} ${n}",
              "password",
              "hunter2",
              "sizes",
              ImmutableMap.of("a", "S", "b", "L"),
              "teams",
              List.of(Map.of("name", "web", "write", true), Map.of("name", "hr"))));

  private static Source render(Dialect dialect, String template) {
    return new Templates(dialect.grammar().lexicon(), VARIABLES, false, name -> Optional.empty())
        .render(Source.of("f.sql", template));
  }

  private static Source render(String template) {
    return render(Snowflake.DIALECT, template);
  }

  /** The expected text is what Jinja2 3.1 prints. */
  static Stream<Arguments> jinja2() {
    return Stream.of(
        arguments("{{ n+1 }} {{n-1}} {{ n*3 }} {{ 7//2 }} {{ 7 % 4 }}", "3 1 6 3 3"),
        arguments(
            "{{ flag }} {{ not flag }} {{ flag == True }} {{ False or 'x' }}", "True False True x"),
        arguments(
            "{{ env.upper() }} {{ env|upper }} {{ ' a '.strip() }} {{ env.replace('d', 'D') }} {{ env.startswith('de') }}",
            "DEV DEV a Dev True"),
        arguments(
            "{{ 'a,b'.split(',')[1] }} {{ '-'.join(['a', 'b',]) }} {{ env[0] }} {{ env[1:] }} {{ teams[-1].name }}",
            "b a-b d ev hr"),
        arguments(
            "{% for k, v in sizes.items() %}{{ k }}={{ v }}{{ ', ' if not loop.last }}{% endfor %}",
            "a=S, b=L"),
        arguments(
            "{% for k in sizes %}{{ loop.index }}{{ k }}{{ loop.revindex }}{{ loop.cycle('x', 'y') }}{% endfor %}",
            "1a2x2b1y"),
        arguments(
            "{% for k, v in sizes|dictsort %}{{ k }}{{ v }}{% endfor %} {{ sizes.keys()|list }} {{ sizes.get('z', 1) }}",
            "aSbL ['a', 'b'] 1"),
        arguments(
            "{% for t in teams if t.write is defined %}{{ t.name }}{{ loop.last }}{% endfor %}",
            "webTrue"),
        arguments(
            "{% for t in [] %}x{% else %}none{% endfor %}{% for t in [1] %}x{% else %}none{% endfor %}",
            "nonex"),
        arguments(
            "{% for t in teams %}{% if t.write | default(false) %}W{% elif t.name == 'hr' %}H{% else %}?{% endif %}{% endfor %}",
            "WH"),
        arguments(
            "{% if not env == 'prod' and not n in [1] and nope is not defined and not nope is defined %}y{% endif %}",
            "y"),
        arguments(
            "a\n  {%- if flag -%}\n  b\n  {%- endif %} {{- env -}} \n c {#- note -#} d", "abdevcd"),
        arguments(
            "{% macro c(name, type='NUMBER(38, 0)', note=none) %}{{ name }} {{ type }}{% if note %}!{% endif %}{% endmacro %}{{ c('a') }} {{ c('b', note='x', type='INT') }}",
            "a NUMBER(38, 0) b INT!"),
        arguments(
            "{% macro m(a) %} {{ a | default('d') }} {% endmacro %}{{ m() | trim | upper }}{{ 'p' if not flag else m(1) }}",
            "D 1 "),
        arguments(
            "{% macro down(i) %}{{ i }}{% if i > 0 %}{{ down(i-1) }}{% endif %}{% endmacro %}{{ down(3) }}",
            "3210"),
        arguments(
            "{% macro wrap() %}({{ caller() }}){% endmacro %}{% call wrap() %}{{ env }}{% endcall %}",
            "(dev)"),
        arguments("{% set x %}a{{ n }}{% endset %}{% set y = x ~ '_' ~ env %}{{ y }}", "a2_dev"),
        arguments(
            "{% set ns = namespace(total=0) %}{% for i in range(1, 4) %}{% set ns.total = ns.total + i %}{% endfor %}{{ ns.total }}",
            "6"),
        arguments(
            "{% set xs = [] %}{% for t in teams %}{% do xs.append(t.name) %}{% endfor %}{{ xs }} {{ xs|length > 1 }}",
            "['web', 'hr'] True"),
        arguments(
            "{{ teams | map(attribute='name') | map('upper') | join('|') }} {{ teams | selectattr('write', 'defined') | list | length }}",
            "WEB|HR 1"),
        arguments(
            "{{ range(5000) | length }} {{ range(3, 0, -1) | list }} {{ (nope | default(2)) + 1 }}",
            "5000 [3, 2, 1] 3"),
        arguments(
            "{{ empty | default('x', true) }}{{ empty }} {{ {'a': {'b': 1}}.a.b }} {{ '%s_%s' | format(env, n) }} {{ '\\d' }}",
            "x 1 dev_2 \\d"),
        arguments(
            "{% for i in range(9) %}{% if i == 1 %}{% continue %}{% endif %}{% if i == 3 %}{% break %}{% endif %}{{ i }}{% endfor %}",
            "02"),
        arguments("{{ env|list }} {{ '{%' }} {{ '{#' }}", "['d', 'e', 'v'] {% {#"),
        arguments("{% if flag %}{{ tricky }}{% endif %}", "{{ n }} ${n}"),
        arguments("{% raw %}{{ nope }} {% if %}{% endraw %} {{ '{{' }}", "{{ nope }} {% if %} {{"));
  }

  static Stream<Arguments> markers() {
    return Stream.of(
        arguments("a_${env}.&{env}.<% env %>.<%env%>.{{env}}", "a_dev.dev.dev.dev.dev"),
        arguments("${ENV} ${sizes.a} <% ctx.env.env %> '${n}' \"${env}\"", "dev S dev '2' \"dev\""),
        arguments("${tricky} {{ tricky }}", "{{ n }} ${n} {{ n }} ${n}"),
        arguments(
            "'\\${env} \\&{nope} \\<% env %>' 'c:\\\\${env}'",
            "'${env} &{nope} <% env %>' 'c:\\\\dev'"),
        arguments("{% raw %}${env} <% env %>{% endraw %}", "${env} <% env %>"),
        arguments(
            "-- @renamed-from ${env}.{{ env }} ${nope} {{ nope }}",
            "-- @renamed-from dev.dev ${nope} {{ nope }}"),
        arguments("-- {% if not flag %}\nx\n-- {% endif %}\ny", "-- \ny"),
        arguments(
            "LANGUAGE JAVASCRIPT AS $$ `${env}.${row} \\${env}` $$",
            "LANGUAGE JAVASCRIPT AS $$ `dev.${row} ${env}` $$"),
        arguments(
            "{% for t in teams %}LANGUAGE PYTHON AS $${{ t.name }}{{x}}$$;{% endfor %}",
            "LANGUAGE PYTHON AS $$web{{x}}$$;LANGUAGE PYTHON AS $$hr{{x}}$$;"),
        arguments("'{{ env_var('PATH', 'unset') }}' {{ _snow.env_var('env') }}", "'unset' dev"));
  }

  @ParameterizedTest
  @MethodSource({"jinja2", "markers"})
  void renders(String template, String expected) {
    assertThat(render(template).text()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PASSWORD = '${secret:PASSWORD}' ${secret:KEY}",
        "LANGUAGE JAVASCRIPT AS $$ return `${a} ${b.c} \\${d} ${ENV}`; // it's {{x}}\n $$",
        "LANGUAGE JAVASCRIPT AS 'return `${a}` + ''${b}'' + \\'${c}\\''",
        "LANGUAGE PYTHON HANDLER = 'h' AS $$ f'{{x}} {{\"a\": {env}}} {{{n}}} {{}}' '{%d}' $$",
        "'{\"a\": {\"b\": 1}}' {'a': {'b': 1}} $${\"a\": 1}$$ '{{\"a\": env}}'",
        "LIKE '{%' OR LIKE '{%}' OR LIKE '<%b%>' OR RLIKE 'a{{2}}' OR '{{1,2},{3,4}}' OR '{#'",
        "-- it's ${nope} {{ nope }} {{ env_var('X') }} {{\n/* &{nope} {% nope %} */ // <% nope %>",
        "AS $$ BEGIN -- ${nope}\n END $$"
      })
  void leavesWhatOnlyLooksLikeAMarker(String sql) {
    assertThat(render(sql).text()).isEqualTo(sql);
  }

  @Test
  void notebookCellsAreSqlOnlyIfTheySaySo() {
    String prose = "-- MAGIC %md\n-- MAGIC it's ${nope}\n-- COMMAND ----------\n";
    assertThat(render(Databricks.DIALECT, prose).text()).isEqualTo(prose);
    assertThatThrownBy(
            () -> render(Databricks.DIALECT, prose + "-- MAGIC %sql\n-- MAGIC USE ${nope}"))
        .hasMessageStartingWith("f.sql:5:14: the variable nope");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${nope}",
        "&{nope}",
        "<% nope %>",
        "'s3://${nope}'",
        "\"${nope}\"",
        "'{{ nope }}'",
        "{{ nope }}",
        "{{ nope ~ 'x' }}",
        "{{ nope | upper }}",
        "{{ nope.a.b() }}",
        "{{ nope == 'x' }}",
        "{{ 'x' in nope }}",
        "{{ [nope] | length }}",
        "{{ sizes.nope ~ 'x' }}",
        "{% if nope %}{% endif %}",
        "{% if not flag %}{% elif nope %}{% endif %}",
        "{% for x in nope %}{% endfor %}",
        "{% set x = nope %}",
        "{% macro m(nope) %}{{ nope ~ 'x' }}{% endmacro %}{{ m() }}",
        "{{ teams | map(attribute='nope') | join }}",
        "{{ env_var('nope') }}",
        "{{ env.nope }}",
        "LANGUAGE SQL AS $$ SELECT ${nope} $$",
        "LANGUAGE JAVA AS ''; ${nope}"
      })
  void anUndefinedVariableIsAnError(String template) {
    assertThatThrownBy(() -> render("\n" + template))
        .hasMessageMatching("f.sql:2:\\d+: the \\w+ nope is not defined; .*");
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("{{ env", "is never closed"),
        arguments("{% if flag %}", "is never closed"),
        arguments("{% raw %}", "is never closed"),
        arguments("{% endfor %}", "belongs to no open"),
        arguments("{% extends 'a' %}", "is not supported"),
        arguments("{{ 1 + }}", "not a valid Jinja expression"),
        arguments("{{ .name }}", "not a valid Jinja expression"),
        arguments("{{ none }}", "no value to print"),
        arguments("${teams}", "not one value"),
        arguments("{% for c in password %}{% endfor %}", "a list or a mapping is needed"),
        arguments("{{ password * 2 }}", "cannot be evaluated"),
        arguments("{{ range(password) ~ '' }}", "cannot be evaluated"),
        arguments("{{ sizes[password] }}", "an entry that is looked up"),
        arguments("{{ env | uper }}", "no filter named uper"),
        arguments("{{ tricky | render }}", "no filter named render"),
        arguments("{{ [tricky] | map('render') | join }}", "cannot be evaluated"),
        arguments("{{ env is nope }}", "no test named nope"),
        arguments("{{ today() }}", "no macro or function named today"),
        arguments("{{ env.getClass() }}", "no method named getClass"),
        arguments("{{ env_var('PATH') }}", "PATH is not defined"),
        arguments("{% include 'META-INF/MANIFEST.MF' %}", "not in the project"),
        arguments("{{ range(100001) | length }}", "more than 100000 entries"),
        arguments(
            "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}",
            "million steps"),
        arguments("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "nest more than"),
        arguments(
            "{% for a in range(99999) %}" + "x".repeat(200) + "{% endfor %}", "million characters"),
        arguments(
            "{% macro m(s) %}{{ m(s ~ s) }}{% endmacro %}{{ m('x') }}", "million characters"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeHasAPlaceAndShowsNoValue(String template, String cause) {
    assertThatThrownBy(() -> render("\n" + template))
        .isInstanceOf(SchemaException.class)
        .hasMessageStartingWith("f.sql:2:")
        .hasMessageContaining(cause)
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("hunter2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{{ a ", "{% if a ", "{# a "})
  void markersThatNothingClosesStayTextInAString(String marker) {
    String sql = "SELECT '" + marker.repeat(50_000) + "'";

    assertThat(render(sql).text()).isEqualTo(sql);
  }

  @Test
  void theSearchForMarkersEndsIsLimited() {
    String few = "SELECT '" + "{{ ( ".repeat(100) + "}}'";

    assertThat(render(few).text()).isEqualTo(few);
    assertThatThrownBy(() -> render("SELECT '" + "{{ ( ".repeat(5_000) + "}}'"))
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll("f.sql:1:", "too many {{ are never closed");
  }

  @Test
  void locationsSurviveSubstitutionsLoopsAndMacros() {
    Source sql =
        render(
            """
            {% macro m(x) %}
              IN_MACRO {{ x }}
            {% endmacro %}
            ${tricky} AFTER
            {% for t in teams -%}
              {% if loop.last %} IN_LOOP {% endif %}
            {% endfor %}
            {{ m('VALUE') | trim }} LAST""");
    Map.of("AFTER", "4:11", "IN_LOOP", "6:22", "IN_MACRO", "2:3", "VALUE", "2:12", "LAST", "8:25")
        .forEach(
            (word, place) ->
                assertThat(sql.locate(sql.text().indexOf(word))).hasToString("f.sql:" + place));
  }
}
