package io.filebus.testing;

/** A new user of a server, with a token. */
public record User(String name, Rest rest) {
    public static final String PASSWORD = "a-user's-password";

    public static User create(Server server, String role) {
        String name = Server.unique(role);
        server.rest()
                .post(
                        "/users",
                        "{'name':'%s','role':'%s','password':'%s'}".formatted(name, role, PASSWORD.replace('\'', '`')))
                .ok();
        String token = server.rest()
                .post("/users/" + name + "/tokens", "{'label':'test'}")
                .ok()
                .json()
                .getString("token");
        return new User(name, new Rest(server.url(), token));
    }

    public String path(String more) {
        return "/users/" + name + more;
    }
}
