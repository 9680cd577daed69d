ampforge_folder(generator USES amplitude sampling io)
