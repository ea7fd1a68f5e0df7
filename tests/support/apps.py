"""Debian's DokuWiki and WordPress on loopback, each with a configuration and data of its own."""

import getpass
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from tests.support.needs import free_port, installed, program, wait_for_port, wait_until

# Without these, PHP can reach neither another host nor a mail server.
NO_WAY_OUT = (
    "mail,fsockopen,pfsockopen,stream_socket_client,curl_exec,curl_multi_exec,gethostbyname,gethostbyaddr"
)


class PhpApp:
    """Served by `php -S`. Use it in a `with`, or call `close`."""

    def __init__(self, folder, port=None):
        self.folder = Path(folder)
        self.port = port or free_port()
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = self.origin + "/"
        self._processes = []
        (self.folder / "sessions").mkdir(parents=True)
        settings = {
            "allow_url_fopen": 0,
            "disable_functions": NO_WAY_OUT,
            "display_errors": "stderr",
            "session.save_path": self.folder / "sessions",
        }
        self._php = [program("php"), *(f"-d{name}={value}" for name, value in settings.items())]
        try:
            self._install()
        except BaseException:
            self.close()
            raise

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        while self._processes:
            process = self._processes.pop()
            os.killpg(process.pid, signal.SIGKILL)  # the group that _start made, with PHP's workers
            process.wait()

    def get(self, path):
        with build_opener(ProxyHandler({})).open(self.origin + path, timeout=60) as reply:
            return reply.read()

    def php(self, code, **values):
        """Run code inside the application, with each value as a variable. Returns what it returns."""
        script = (
            f"{self._bootstrap} $result = (function () {{"
            f" extract(json_decode(file_get_contents('php://stdin'), true)); {code} }})();"
            ' echo "\\n", json_encode($result);'
        )
        done = subprocess.run(
            [*self._php, "-r", script], input=json.dumps(values), capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout.rpartition("\n")[2])

    def _start(self, command, log):
        with (self.folder / log).open("w") as file:
            environment = os.environ | {"PHP_CLI_SERVER_WORKERS": "2"}
            self._processes.append(
                subprocess.Popen(command, stdout=file, stderr=file, env=environment, start_new_session=True)
            )

    def _serve(self, root, router):
        (self.folder / "router.php").write_text(router)
        address = f"127.0.0.1:{self.port}"
        self._start([*self._php, "-S", address, "-t", root, self.folder / "router.php"], "php.log")
        wait_for_port(self.port)


class DokuWiki(PhpApp):
    """An empty wiki, with the default template and URLs. Its start page is `start`."""

    def _install(self):
        code = installed("/usr/share/dokuwiki/doku.php", "dokuwiki").parent
        conf, data = self.folder / "conf", self.folder / "data"
        conf.mkdir()
        for name in "attic cache index locks log media media_attic media_meta meta pages tmp".split():  # noqa: SIM905
            (data / name).mkdir(parents=True)
        (conf / "local.php").write_text(
            f"""<?php
            $conf['title'] = 'Tea wiki';
            $conf['savedir'] = '{data}';
            $conf['baseurl'] = '{self.origin}';
            $conf['basedir'] = '/';
            $conf['updatecheck'] = 0;
            $conf['dnslookups'] = 0;
            $conf['sitemap'] = 1;
            $conf['indexdelay'] = 0;  // by default a page is noindex for five days after each edit
            """
        )
        (conf / "plugins.local.php").write_text("<?php $plugins['testing'] = 0;")
        constants = f"define('DOKU_CONF', '{conf}/');"
        self._bootstrap = f"{constants} define('NOSESSION', 1); require '{code}/inc/init.php';"
        self._serve(
            code,
            f"""<?php {constants}
            $script = $_SERVER['SCRIPT_FILENAME'];
            if (parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH) == '/') $script = '{code}/index.php';
            elseif (!is_file('{code}' . parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH))) {{
                http_response_code(404);
                exit;
            }}
            if (!str_ends_with($script, '.php')) return false;
            chdir(dirname($script));
            require $script;
            """,
        )

    def save(self, pages):
        """Create or edit pages, as the edit form does: {id: wiki text}. An empty text deletes one."""
        self.php(
            "foreach ($pages as $id => $text) { saveWikiText($id, $text, 'edit'); idx_addPage($id); }",
            pages=pages,
        )

    def own_sitemap(self):
        """The wiki's own sitemap, built afresh."""
        return self.php(
            r"""
            $path = dokuwiki\Sitemap\Mapper::getFilePath();
            @unlink($path);
            dokuwiki\Sitemap\Mapper::generate();
            return io_readFile($path);
            """
        ).encode()


class WordPress(PhpApp):
    """A fresh install on a MariaDB of its own, with the default theme and /%postname%/ addresses."""

    def _install(self):
        code = installed("/usr/share/wordpress/wp-load.php", "wordpress").parent
        installed(code / "wp-content/themes/twentytwentythree", "wordpress-theme-twentytwentythree")
        database_port = self._start_database()
        self.root = self.folder / "site"
        (self.root / "wp-content/mu-plugins").mkdir(parents=True)
        for script in code.glob("*.php"):
            shutil.copy(script, self.root)
        for name in ("wp-admin", "wp-includes", "wp-content/themes"):
            (self.root / name).symlink_to(code / name)
        constants = {
            "DB_NAME": "test",
            "DB_USER": "root",
            "DB_PASSWORD": "",
            "DB_HOST": f"127.0.0.1:{database_port}",
            "DB_CHARSET": "utf8mb4",
            "WP_HOME": self.origin,
            "WP_SITEURL": self.origin,
            "WP_HTTP_BLOCK_EXTERNAL": True,
            "DISABLE_WP_CRON": True,
            "AUTOMATIC_UPDATER_DISABLED": True,
        }
        definitions = "".join(f"define('{name}', {value!r});\n" for name, value in constants.items())
        (self.root / "wp-config.php").write_text(
            f"<?php\n{definitions}$table_prefix = 'wp_';\nrequire_once ABSPATH . 'wp-settings.php';\n"
        )
        (self.root / "wp-content/mu-plugins/offline.php").write_text(
            """<?php
            add_filter('pre_http_request', fn() => new WP_Error('offline', 'No requests are made.'));
            add_filter('pre_wp_mail', '__return_true');
            """
        )
        load = f"$_SERVER['HTTP_HOST'] = '127.0.0.1:{self.port}'; require '{self.root}/wp-load.php';"
        self._bootstrap = f"define('WP_INSTALLING', true); {load}"
        self.php(
            """
            require ABSPATH . 'wp-admin/includes/upgrade.php';
            wp_install('Tea blog', 'editor', 'editor@example.com', true);
            update_option('permalink_structure', '/%postname%/');
            delete_option('rewrite_rules');
            """
        )
        self._bootstrap = f"{load} wp_set_current_user(1);"
        self._serve(
            self.root,
            f"""<?php
            $path = rawurldecode(parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH));
            if (is_file('{self.root}' . $path)) return false;
            $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
            unset($_SERVER['PATH_INFO']);
            require '{self.root}/index.php';
            """,
        )

    def _start_database(self):
        data, port = self.folder / "database", free_port()
        (data / "test").mkdir(parents=True)
        # With no grant tables it needs no system tables either, which take seconds to install.
        flags = [f"--datadir={data}", f"--user={getpass.getuser()}", f"--port={port}", "--socket=socket"]
        flags += ["--bind-address=127.0.0.1", "--skip-grant-tables", "--skip-name-resolve"]
        flags += ["--skip-innodb", "--default-storage-engine=MyISAM", "--skip-sync-frm"]
        self._start([program("mariadbd"), "--no-defaults", *flags], "mariadb.log")
        log = self.folder / "mariadb.log"
        wait_until(lambda: "ready for connections" in log.read_text(), "MariaDB")
        return port

    def publish(self, title, content, **fields):
        """Add a post, and return its id. The fields are wp_insert_post's, such as post_type."""
        post = {"post_title": title, "post_content": content, "post_status": "publish", **fields}
        return self.php("kses_remove_filters(); return wp_insert_post(wp_slash($post));", post=post)

    def edit(self, id, **fields):
        self.php("kses_remove_filters(); wp_update_post(wp_slash($post));", post={"ID": id, **fields})

    def delete(self, id):
        self.php("wp_delete_post($id, true);", id=id)

    def clear(self):
        """Delete every post, page and attachment."""
        self.php(
            'global $wpdb; foreach ($wpdb->get_col("SELECT ID FROM $wpdb->posts") as $id)'
            " wp_delete_post($id, true);"
        )
