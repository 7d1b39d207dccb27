package io.filebus.project;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '`', textBlock = """
            jdbc:postgresql://h/db?password=ab;cd@Tail77 -> jdbc:postgresql://h/db?password=***
            jdbc:postgresql://h:5432/db?password=ab&cd&sslmode=require -> jdbc:postgresql://h:5432/db?password=***&sslmode=require
            jdbc:postgresql://h/db?password=ab&cd==&user=me@corp -> jdbc:postgresql://h/db?password=***&***&user=me@corp
            jdbc:postgresql://h/db?sslpassword=a b&PASSWORD=c -> jdbc:postgresql://h/db?sslpassword=***&PASSWORD=***
            jdbc:postgresql://h/db?user=me;password=a -> jdbc:postgresql://h/db?user=me;password=***
            jdbc:postgresql://h/db?password:ab&ssl=true -> jdbc:postgresql://h/db?password:***&ssl=true
            jdbc:sqlserver://h;PWD:a@b;encrypt=true -> jdbc:sqlserver://h;PWD:***;encrypt=true
            jdbc:postgresql://h/db?%70assword=ab&ssl=true -> jdbc:postgresql://h/db?%70assword=***&ssl=true
            jdbc:postgresql://h/db?options=-c%20app.password=ab&ssl=true -> jdbc:postgresql://h/db?options=-c%20app.password=***&ssl=true
            jdbc:postgresql://me:ab@cd@h/db -> jdbc:postgresql://me:***@h/db
            jdbc:mariadb://me:a/b?c;d@h:3306/db?user=me@corp -> jdbc:mariadb://me:***@h:3306/db?user=me@corp
            jdbc:postgresql://fb:12?Tail77=x@host/db -> jdbc:postgresql://fb:***@host/db
            jdbc:postgresql://fb:12/a?user=x@host/db -> jdbc:postgresql://fb:***@host/db
            jdbc:postgresql://fb:12/a?password=x@host/db -> jdbc:postgresql://fb:***
            jdbc:postgresql://h:5432/db?password=a@b -> jdbc:postgresql://h:5432/db?password=***
            jdbc:mariadb://me:123/b@h/db -> jdbc:mariadb://me:***@h/db
            jdbc:mariadb://me:a?b=c@h/db -> jdbc:mariadb://me:***@h/db
            jdbc:mysql://me:ab@h/db?password2=x@y -> jdbc:mysql://me:***@h/db?password2=***
            jdbc:mysql://app:ab@myname=7@host/db -> jdbc:mysql://app:***@host/db
            jdbc:mysql://app:a/b@myname=7@host/db?user=me@corp -> jdbc:mysql://app:***@host/db?user=me@corp
            jdbc:oracle:thin:scott/ab@myname=7@//h/erp -> jdbc:oracle:thin:scott/***@//h/erp
            jdbc:postgresql://h/db?password=x&readOnly=true&protocolVersion=3 -> jdbc:postgresql://h/db?password=***&readOnly=true&protocolVersion=3
            jdbc:sqlserver://h;password=x;applicationIntent=ReadOnly -> jdbc:sqlserver://h;password=***;applicationIntent=ReadOnly
            jdbc:mysql://me:a@h1:1,you:b@h2:2/db -> jdbc:mysql://me:***@h2:2/db
            jdbc:mysql://(host=h,password=a;b,port=1)/db -> jdbc:mysql://(host=h,password=***,port=1)/db
            jdbc:mysql://address=(host=h)(password=a)b)(port=1)/db -> jdbc:mysql://address=(host=h)(password=***)(port=1)/db
            jdbc:sqlserver://h;password={a}};user=b};encrypt=true -> jdbc:sqlserver://h;password=***;encrypt=true
            jdbc:sqlserver://h\\x:1433;user=me@corp;password = a&b?c; -> jdbc:sqlserver://h\\x:1433;user=me@corp;password =***;
            jdbc:sqlserver://h;accessToken=a;keyVaultProviderClientKey=b -> jdbc:sqlserver://h;accessToken=***;keyVaultProviderClientKey=***
            jdbc:h2:./db;PASSWORD=a\\;USER=b&c;MODE=MySQL -> jdbc:h2:./db;PASSWORD=***;MODE=MySQL
            jdbc:oracle:thin:scott/ti@ger@//h:1521/erp -> jdbc:oracle:thin:scott/***@//h:1521/erp
            jdbc:oracle:oci:scott/"a/b;c"@erp -> jdbc:oracle:oci:scott/***@erp
            jdbc:oracle:thin:scott/tiger@(DESCRIPTION=(ADDRESS=(HOST=h))) -> jdbc:oracle:thin:scott/***@(DESCRIPTION=(ADDRESS=(HOST=h)))
            jdbc:oracle:thin:@h/erp?oracle.net.wallet_password=a;b -> jdbc:oracle:thin:@h/erp?oracle.net.wallet_password=***
            jdbc:db2://h:50000/db:password=a&b;user=me; -> jdbc:db2://h:50000/db:password=***;user=me;
            tcp://h:61616?trustStorePassword=a b;sslEnabled=true -> tcp://h:61616?trustStorePassword=***;sslEnabled=true
            """)
    void hidesEachSecretWholeAndNothingElse(String given, String shown) {
        assertThat(new Url(given).shown()).isEqualTo(shown);
        assertThat(new Url(shown).shown()).isEqualTo(shown);
        assertThat(new Url(shown).filledFrom(new Url(given))).isEqualTo(given);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://a:5432,[::1]:5433/db?user=me@corp&sslkey=/etc/key.pk8&ApplicationName=a@b",
                "jdbc:sqlserver://h;user=me@corp:1;databaseName=erp",
                "jdbc:h2:/srv/me@corp/db;MODE=PostgreSQL",
                "jdbc:oracle:thin:@//h:1521/erp",
                "jdbc:oracle:thin:/@wallet",
                "jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=h)(PORT=1521)))",
                "tcp://h:61616?sslEnabled=true"
            })
    void showsAUrlWithoutSecretsAsItIs(String url) {
        assertThat(new Url(url).shown()).isEqualTo(url);
    }

    @Property(tries = 3000)
    void noPunctuationInAPasswordRevealsAPartOfIt(
            @ForAll
                    @StringLength(max = 10)
                    @Chars({'Q', '7', '@', ';', '&', '?', '/', ':', '=', ' ', '{', '}', '\\', '"', '#', '%', ','})
                    String middle) {
        for (String url : new String[] {
            "jdbc:postgresql://h/db?password=%s&ssl=true",
            "jdbc:mariadb://me:%s@h/db",
            "jdbc:sqlserver://h;password=%s;encrypt=true",
            "jdbc:h2:./db;PASSWORD=%s",
            "jdbc:oracle:thin:me/%s@//h/erp",
            "tcp://h:1?password=%s"
        }) {
            assertThat(new Url(url.formatted("Q" + middle + "Q")).shown()).doesNotContain("Q", "7");
        }
    }

    @Provide
    Arbitrary<String> passwords() {
        Arbitrary<String> part = Arbitraries.of(
                "Q", "7", "77", "Q=", "sslQ=", "passQ=", "?", "/", "=", "#", ";", "&", "@", ":", ",", " ", "(", ")",
                "{", "\"", "%", "\\", "[", "]");
        return part.list().ofMinSize(1).ofMaxSize(7).map(parts -> String.join("", parts));
    }

    /** Such a password may look like a port, a database and options. */
    @Property(tries = 5000, seed = "15")
    void noPartOfAPasswordBeforeTheHostIsShown(@ForAll("passwords") String password) {
        for (String form : new String[] {
            "jdbc:postgresql://me:%s@h/db",
            "jdbc:postgresql://me:%s@h",
            "jdbc:postgresql://me:%s@h:1/db?ssl=true&user=me@corp",
            "jdbc:mariadb://me:%s@h:1,i:2/db?password=x",
            "jdbc:sqlserver://me:%s@h;encrypt=true",
            "jdbc:oracle:thin:me/%s@//h/erp",
            "tcp://me:%s@h:1"
        }) {
            var url = new Url(form.formatted(password));
            assertThat(url.shown()).startsWith(form.substring(0, form.indexOf('%')) + "***");
            assertThat(url.shown()).doesNotContain("Q", "7");
            assertThat(new Connection.Database(form.formatted(password), null, null).withoutSecrets())
                    .isEqualTo(new Connection.Database(url.shown(), null, null));
            assertThat(url.hideIn("Bad port " + password + "@h in " + form.formatted(password)))
                    .doesNotContain("Q", "7");
            assertThat(new Url(url.shown()).filledFrom(url)).isEqualTo(form.formatted(password));
        }
    }

    @Test
    void anAddressThatIsHiddenSinceItMayBeAPasswordCannotBeChangedUnseen() {
        var stored = new Url("jdbc:mariadb://h:1/db?x=a@b");
        assertThat(stored.hasLogin()).isFalse();
        assertThat(new Url(stored.shown()).keepsOptionsOf(stored)).isTrue();
        assertThat(new Url("jdbc:mariadb://h:2/db?x=a@b").keepsOptionsOf(stored))
                .isFalse();
        assertThat(new Url("jdbc:mariadb://h:2,other/db@b").keepsOptionsOf(stored))
                .isFalse();
    }

    @Test
    void hidesWhatADriverQuotesOfASecret() {
        var url = new Url("jdbc:mariadb://me:ab@T%61il77@h/db");
        assertThat(url.hideIn("Cannot parse jdbc:mariadb://me:ab@T%61il77@h/db."))
                .isEqualTo("Cannot parse jdbc:mariadb://me:***@h/db.");
        assertThat(url.hideIn("Bad port AB@TAIL77@h in a table")).isEqualTo("Bad port ***@h in a table");
    }
}
