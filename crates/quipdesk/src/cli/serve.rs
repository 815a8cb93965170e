//! `quipdesk serve`.

use std::{
    env,
    io::{Write, stdout},
    net::{IpAddr, Ipv4Addr},
};

use quipdesk::{
    default_home,
    web::{Authority, Error, Server, Settings},
};

use super::{Failure, wrong_call};

/// Not an option, because other users of a machine can read a command line.
const TOKEN_VARIABLE: &str = "QUIPDESK_TOKEN";

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(short, long, default_value_t = 8642)]
    port: u16,
    /// The address to listen on. Any but loopback needs a token in QUIPDESK_TOKEN
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A domain name that visitors reach the desk by; it needs a token too (repeatable)
    #[arg(long, value_name = "DOMAIN")]
    name: Vec<Authority>,
    /// Fetch pages and feeds from this host although its address is private (repeatable)
    #[arg(long, value_name = "HOST[:PORT]")]
    allow_fetch: Vec<Authority>,
    /// The state folder of the bot to review [default: bot, in QUIPDESK_HOME or the platform's data folder]
    #[cfg(feature = "bot")]
    #[arg(long, value_name = "DIR")]
    bot_state: Option<std::path::PathBuf>,
    #[cfg(feature = "satire")]
    #[command(flatten)]
    models: super::loader::ModelOptions,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let usual = Settings::local(args.port, &default_home().map_err(wrong_call)?);
    let settings = Settings {
        address: (args.host, args.port).into(),
        token: env::var(TOKEN_VARIABLE).ok().filter(|token| !token.is_empty()),
        names: args.name,
        private_hosts: args.allow_fetch,
        #[cfg(feature = "bot")]
        bot_folder: args.bot_state.unwrap_or(usual.bot_folder),
        #[cfg(feature = "satire")]
        loader: std::sync::Arc::new(args.models.checked()?),
        ..usual
    };
    let server = Server::bind(settings).map_err(|error| match error {
        Error::NoToken | Error::WeakToken => {
            wrong_call(anyhow::anyhow!("{error}; set {TOKEN_VARIABLE}"))
        }
        Error::Listen { .. } => wrong_call(error),
        _ => error.into(),
    })?;
    // The desk is of use even if nobody reads this.
    _ = writeln!(stdout(), "The desk is open at http://{}/", server.address());
    Ok(server.run()?)
}
